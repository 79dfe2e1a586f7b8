#!/bin/sh
set -eu
tsx scripts/build-host.ts
# Node reads a TypeScript configuration by itself only from 22.18.
tsdown --config-loader tsx --log-level error
