#!/bin/sh
# npm runs this before it packs, which it also does to install from a git URL. It needs only npm and Node.
set -eu

if node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
  process.exit(major > 22 || (major === 22 && minor >= 12) ? 0 : 1)'; then
  exec sh scripts/build.sh
fi

echo "Sandbay is not built: that needs Node 22.12 or later, and this is $(node --version)." >&2
# Installing a clone's own dependencies is fine, since its scripts fetch a newer Node. An empty package is not.
case ${npm_command:-} in install | ci) [ "${INIT_CWD:-}" = "$(pwd -P)" ] ;; *) false ;; esac
