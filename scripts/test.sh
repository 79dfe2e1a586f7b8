#!/bin/sh
# With arguments, runs only the tests that they name.
set -eu
if [ $# -eq 0 ]; then
  biome ci --error-on-warnings
  tsx codegen/generate.ts --check
  tsc
fi
sh scripts/build.sh
if [ $# -eq 0 ]; then tsc -p scripts/tsconfig.built.json; fi
vitest run "$@"
