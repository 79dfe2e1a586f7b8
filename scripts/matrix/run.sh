#!/bin/sh
set -eu
NODE_COMPILE_CACHE=$(mktemp -d)
export NODE_COMPILE_CACHE
trap 'rm -rf "$NODE_COMPILE_CACHE"' EXIT
sh scripts/build.sh >&2
tsx scripts/matrix/main.ts "$@"
