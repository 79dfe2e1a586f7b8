#!/bin/sh
set -eu
tsx scripts/build-host.ts
tsdown --log-level error
