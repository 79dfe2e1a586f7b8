#!/bin/sh
# Runs a command with all that the project needs on PATH, after installing whatever is missing.
# It is plain sh, since the Node on PATH may be too old to run anything else here.
set -eu
cd "$(dirname "$0")/.."
toolchain=$PWD/.toolchain
PATH=$PWD/node_modules/.bin:$toolchain/bin:$PATH
export PATH

# Usage: fetch <what to tell the user to install> <conda-forge package> [a prefix of its own, which stays off PATH]
fetch() {
  prefix=$toolchain${3:+/$3}
  if ! command -v micromamba >/dev/null; then
    echo "Sandbay needs $1: install it, or install micromamba and this script fetches it." >&2
    exit 1
  fi
  echo "Fetching $2 from conda-forge into .toolchain" >&2
  # micromamba creates no prefix in a folder that is already in use, but installs into one that looks like its own.
  mkdir -p "$prefix/conda-meta"
  touch "$prefix/conda-meta/history"
  micromamba install --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$2" >&2
  hash -r
}

# conda-forge has no BusyBox. Unpacking Debian's package needs no root.
fetch_busybox() {
  echo 'Fetching busybox from Debian into .toolchain' >&2
  mkdir -p "$toolchain/bin" "$toolchain/busybox"
  if ! (cd "$toolchain/busybox" && mkdir -p lists/partial &&
    { apt-get download busybox || { set -- -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" &&
      apt-get "$@" update && apt-get "$@" download busybox; }; } &&
    dpkg-deb -x busybox_*.deb root && cp "$(find root -type f -path '*/bin/busybox')" "$toolchain/bin/") >&2; then
    echo 'The tests need BusyBox: install it.' >&2
    exit 1
  fi
  rm -rf "$toolchain/busybox"
}

node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
  process.exit(major > 22 || (major === 22 && minor >= 12) ? 0 : 1)' 2>/dev/null ||
  fetch 'Node 22.12 or later' nodejs=24

# The demo runs without a jail where it can get none.
if [ "${1:-}" = --for-demo ]; then
  shift
  if [ "$(uname)" = Linux ]; then command -v bwrap >/dev/null || (fetch bubblewrap bubblewrap) || true; fi
fi

# sandbox-runtime, which a benchmark is held against, needs socat, and the tests' ripgrep.
if [ "${1:-}" = --for-benchmarks ]; then
  shift
  set -- --for-tests "$@"
  if [ "$(uname)" = Linux ]; then
    command -v socat >/dev/null || fetch socat socat
  fi
fi

if [ "${1:-}" = --for-tests ]; then
  shift
  # Claude Code installs itself with pnpm, and fails with releases after 10.
  case $(pnpm --version 2>/dev/null) in 10.*) ;; *) fetch 'pnpm 10' pnpm=10 ;; esac
  if [ "$(uname)" = Linux ]; then command -v bwrap >/dev/null || fetch bubblewrap bubblewrap; fi
  if [ "$(uname)" = Linux ]; then command -v busybox >/dev/null || fetch_busybox; fi
  # The search tools are tested with it and without.
  command -v rg >/dev/null || fetch ripgrep ripgrep
  command -v shellcheck >/dev/null || fetch ShellCheck shellcheck
  # Off PATH, since sandboxes must do without it.
  [ -x "$toolchain/git-lfs/bin/git-lfs" ] || fetch 'Git LFS, linked as .toolchain/git-lfs/bin/git-lfs' git-lfs git-lfs
  # The terminal tests drive its REPL.
  command -v python3 >/dev/null || fetch 'Python 3' python
  # A small Rust project runs its tests in a jail.
  command -v cargo >/dev/null || fetch Rust rust
  # The machine at the far end of the SSH tests: a server, the oldest Node that we support, and a shell that is not POSIX.
  [ -x "$toolchain/openssh/bin/sshd" ] || fetch 'OpenSSH, linked as .toolchain/openssh/bin/{sshd,ssh,ssh-keygen}' openssh openssh
  [ -x "$toolchain/node18/bin/node" ] || fetch 'Node 18, linked as .toolchain/node18/bin/node' nodejs=18 node18
  [ -x "$toolchain/tcsh/bin/tcsh" ] || fetch 'tcsh, linked as .toolchain/tcsh/bin/tcsh' tcsh tcsh
  # Each reads its start-up files in its own way.
  for shell in zsh fish; do
    command -v "$shell" >/dev/null || [ -x "$toolchain/$shell/bin/$shell" ] || fetch "$shell" "$shell" "$shell"
  done
fi

if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
  echo 'Installing dependencies' >&2
  npm ci --ignore-scripts --loglevel=error >&2
  cp package-lock.json node_modules/.installed-lock.json
fi

exec "$@"
