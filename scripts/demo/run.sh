#!/bin/sh
set -eu
sh scripts/build.sh
exec node --experimental-strip-types --disable-warning=ExperimentalWarning scripts/demo/run.ts
