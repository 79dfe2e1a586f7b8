#!/bin/sh
set -eu
sh scripts/build.sh
tsx scripts/power-cut/main.ts "$@"
