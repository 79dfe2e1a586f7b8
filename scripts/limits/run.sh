#!/bin/sh
set -eu
sh scripts/build.sh
tsx scripts/limits/main.ts "$@"
