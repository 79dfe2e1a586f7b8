#!/bin/sh
set -eu
sh scripts/build.sh
tsx scripts/lost-work/main.ts "$@"
