#!/bin/sh
set -eu
sh scripts/build.sh
tsx scripts/bench/main.ts "$@"
