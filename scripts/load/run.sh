#!/bin/sh
set -eu
tsx scripts/build-host.ts
tsx scripts/load/main.ts "$@"
