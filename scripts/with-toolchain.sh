#!/bin/sh
# Runs a command with all that the project needs on PATH, after installing whatever is missing.
# It is plain sh, since the Node on PATH may be too old to run anything else here.
set -eu
cd "$(dirname "$0")/.."
toolchain=$PWD/.toolchain
PATH=$PWD/node_modules/.bin:$toolchain/bin:$PATH
export PATH

# Usage: fetch <prefix> <conda-forge package>...
fetch() {
  prefix=$1
  shift
  if ! command -v micromamba >/dev/null; then
    echo "Sandbay needs $* in $prefix: install micromamba, and this script fetches that from conda-forge." >&2
    [ "$prefix" != "$toolchain" ] || echo 'Your own copies on PATH will do too.' >&2
    exit 1
  fi
  echo "Fetching $* from conda-forge into .toolchain" >&2
  # micromamba creates no prefix in a folder that is already in use, but installs into one that looks like its own.
  mkdir -p "$prefix/conda-meta"
  touch "$prefix/conda-meta/history"
  micromamba install --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  hash -r
}

# Usage: unpack <folder of .toolchain> <Debian package>...
# It is for what conda-forge lacks, and needs no root. `$suite` names another release of Debian than this machine's.
unpack() (
  into=$toolchain/$1 packages=$(shift && echo "$*")
  echo "Fetching $packages from Debian into .toolchain" >&2
  mkdir -p "$toolchain/bin" "$into/debs/lists/partial"
  cd "$into/debs"
  set -- -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD"
  if [ -n "${suite-}" ]; then
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian $suite main" >suite.list
    set -- "$@" -o "Dir::Etc::SourceList=$PWD/suite.list" -o Dir::Etc::SourceParts=-
  fi
  # shellcheck disable=SC2086 # It is a list of words.
  if ! { { [ -z "${suite-}" ] && apt-get download $packages; } || { apt-get "$@" update && apt-get "$@" download $packages; }; } >&2; then
    echo "The tests need $packages: install that." >&2
    exit 1
  fi
  for package in *.deb; do dpkg-deb -x "$package" "$into"; done
  rm -rf "$into/debs"
)

fetch_busybox() {
  unpack busybox busybox
  cp "$(find "$toolchain/busybox" -type f -path '*/bin/busybox')" "$toolchain/bin/"
}

fetch_nftables() {
  unpack nftables nftables libnftables1 libnftnl11 libmnl0 libjansson4 libxtables12 libedit2 libbsd0 libmd0
  # shellcheck disable=SC2016 # The program expands these.
  printf '#!/bin/sh\nroot=${0%%/*}/../nftables\nLD_LIBRARY_PATH=$root/usr/lib/%s exec "$root/usr/sbin/nft" "$@"\n' \
    "$(uname -m)-linux-gnu" >"$toolchain/bin/nft"
  chmod +x "$toolchain/bin/nft"
}

# The tests of containers run it in namespaces of their own: see scripts/fixtures/podman/inside.sh.
fetch_podman() {
  unpack podman podman conmon crun catatonit golang-github-containers-common golang-github-containers-image \
    libgpgme11 libassuan0 libgpg-error0 libsubid4 libyajl2 libdevmapper1.02.1 libglib2.0-0
  cp -a "$toolchain/podman/lib" "$toolchain/podman/usr"
}

# The oldest ripgrep that the search tools support. It stays off PATH.
fetch_ripgrep_13() { unpack ripgrep-13 ripgrep; }

# With Podman's runtime, these make the cluster of the tests: see scripts/fixtures/cluster/inside.sh.
fetch_containerd() { unpack containerd containerd containernetworking-plugins; }
# Debian 12's containerd and crun cannot put a pod in a user namespace.
fetch_containerd_2() (
  suite=forky
  unpack containerd-2 containerd crun libc6 libblake3-0 libcap2 libjson-c5 libseccomp2 libsystemd0
)
fetch_kubernetes() { fetch "$toolchain/kubernetes" kubernetes-server=1.34 kubernetes-client=1.34 etcd; }

# Usage: apart <folder of .toolchain> <program> <conda-forge package>
apart() { [ -x "$toolchain/$1/bin/$2" ] || fetch "$toolchain/$1" "$3"; }

# These stay off PATH, since sandboxes must do without them.
fetch_apart() {
  apart git-lfs git-lfs git-lfs
  # The machine at the far end of the SSH tests: a server, the oldest Node that we support, and a shell that is not POSIX.
  apart openssh sshd openssh
  apart node18 node nodejs=18
  apart tcsh tcsh tcsh
  # A database on the caller's side, for a sandbox to use through a forwarded port.
  apart redis redis-server redis-server
  if can_run_beds && [ ! -x "$toolchain/kubernetes/bin/kubelet" ]; then fetch_kubernetes; fi
  # Each reads its start-up files in its own way.
  for shell in zsh fish; do has "$shell" || apart "$shell" "$shell" "$shell"; done
  [ -n "${SANDBAY_TEST_ALL-}" ] || return 0
  # Clients that ignore proxies. They are large, and Maven brings a Java.
  apart postgresql psql postgresql
  apart maven mvn maven
  # The oldest git that we support, and the release before it.
  apart git-oldest git git=2.31.0
  apart git-too-old git git=2.30.2
  # Docker's own client, which talks to Podman's API.
  apart docker docker docker-cli
  if can_run_beds && [ ! -x "$toolchain/containerd-2/usr/bin/containerd" ]; then fetch_containerd_2; fi
}

install_dependencies() {
  if cmp -s package-lock.json node_modules/.installed-lock.json; then return; fi
  echo 'Installing dependencies' >&2
  npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
  cp package-lock.json node_modules/.installed-lock.json
}

has() { command -v "$1" >/dev/null; }
lacks_on_linux() { [ "$(uname)" = Linux ] && ! has "$1"; }
is_debian_12() { grep -qs '^12\.' /etc/debian_version; }
can_run_beds() { [ "$(id -u)" = 0 ] && is_debian_12; }

purpose=
case ${1:-} in --for-demo | --for-tests | --for-benchmarks) purpose=${1#--for-} && shift ;; esac

# What goes on PATH is fetched in one call, since each call takes seconds.
missing=
want() { missing="$missing $1"; }

node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
  process.exit(major > 22 || (major === 22 && minor >= 12) ? 0 : 1)' 2>/dev/null || want nodejs=24

case $purpose in tests | benchmarks)
  # Claude Code installs itself with pnpm, and fails with releases after 10.
  case $(pnpm --version 2>/dev/null) in 10.*) ;; *) want pnpm=10 ;; esac
  if lacks_on_linux bwrap; then want bubblewrap; fi
  # The search tools are tested with it and without.
  has rg || want ripgrep
  # The tests run the proof of ownership that macOS needs.
  has lsof || want lsof
  has shellcheck || want shellcheck
  # The terminal tests drive its REPL.
  has python3 || want python
  # It plays the user's terminal.
  has tmux || want tmux
  # A small Rust project runs its tests in a jail.
  has cargo || want rust
  ;;
esac
# sandbox-runtime, which a benchmark is held against, needs it.
if [ "$purpose" = benchmarks ] && lacks_on_linux socat; then want socat; fi

# shellcheck disable=SC2086 # It is a list of words.
[ -z "$missing" ] || fetch "$toolchain" $missing

# The demo runs without a jail where it can get none.
if [ "$purpose" = demo ] && lacks_on_linux bwrap; then (fetch "$toolchain" bubblewrap) || true; fi

# The rest comes from three sources, side by side.
install_dependencies &
fetching=$!
case $purpose in tests | benchmarks)
  fetch_apart &
  fetching="$fetching $!"
  {
    if lacks_on_linux busybox; then fetch_busybox; fi
    if lacks_on_linux nft && [ ! -x /usr/sbin/nft ]; then fetch_nftables; fi
    if is_debian_12 && [ ! -x "$toolchain/ripgrep-13/usr/bin/rg" ]; then fetch_ripgrep_13; fi
    if can_run_beds && [ ! -x "$toolchain/podman/usr/bin/podman" ]; then fetch_podman; fi
    if can_run_beds && [ ! -x "$toolchain/containerd/usr/bin/containerd" ]; then fetch_containerd; fi
  } &
  fetching="$fetching $!"
  ;;
esac
status=0
for pid in $fetching; do wait "$pid" || status=1; done
[ "$status" -eq 0 ] || exit 1

exec "$@"
