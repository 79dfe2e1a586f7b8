#!/bin/sh
# With arguments, runs only the tests that they name.
set -eu

# The tests make, flush and remove thousands of sandboxes, which takes a fifth less time in memory. So where they may
# mount, and nothing that they need lies in /tmp, they get a /tmp of their own. `test:all` stays on the disk.
case "${SANDBAY_TEST_ALL:+disk}${SANDBAY_OWN_TMP-}:$(pwd -P):$HOME:$PATH:${TMPDIR-}" in
  [!:]* | *:/tmp/* | *:/tmp:*) ;;
  *)
    own_tmp='mount -t tmpfs -o mode=1777 tmpfs /tmp'
    if unshare --mount sh -c "$own_tmp" 2>/dev/null; then
      SANDBAY_OWN_TMP=yes exec unshare --mount sh -c "$own_tmp"' && exec sh "$0" "$@"' "$0" "$@"
    fi
    ;;
esac

# The tests start Node on the same files hundreds of times.
NODE_COMPILE_CACHE=$(mktemp -d)
# They also save patches, which are not to land among your own.
XDG_STATE_HOME=$(mktemp -d)
export NODE_COMPILE_CACHE XDG_STATE_HOME
# Unless this is set, glibc keeps large buffers that were freed, and each process that a test starts pays to fork them.
export MALLOC_MMAP_THRESHOLD_=131072
trap 'rm -rf "$NODE_COMPILE_CACHE" "$XDG_STATE_HOME"' EXIT

# Runs each argument as a command, all at once, and fails once they have ended if any has failed.
side_by_side() {
  pids= status=0
  for command; do
    sh -c "$command" &
    pids="$pids $!"
  done
  for pid in $pids; do wait "$pid" || status=1; done
  return "$status"
}

# A tag's own `skip` would lose to a test's `runIf`.
run_tests() {
  [ -n "${SANDBAY_TEST_ALL-}" ] || set -- --tagsFilter='!thorough' "$@"
  vitest run "$@"
}

sh scripts/build.sh
if [ $# -gt 0 ]; then
  run_tests "$@"
  exit
fi

# The checks take the moments in which the tests leave a core idle, and speak last.
report=$XDG_STATE_HOME/checks.txt
side_by_side 'nice biome ci --error-on-warnings' 'nice knip && nice knip --production' \
  'nice tsx codegen/generate.ts --check' 'nice tsc' 'nice tsc -p scripts/tsconfig.built.json' \
  'find core bindings scripts -name "*.sh" -exec nice shellcheck {} +' >"$report" 2>&1 &
checks=$! status=0
# If Claude Code cannot be installed, the tests that need it fail, and the others still run.
tsx scripts/agents/prepare.ts || :
run_tests || status=1
# Workspaces once more, with the oldest git on both sides.
[ -z "${SANDBAY_TEST_ALL-}" ] || PATH=$PWD/.toolchain/git-oldest/bin:$PATH vitest run core/workspace core/runs/apply || status=1
wait "$checks" || status=1
cat "$report"
exit "$status"
