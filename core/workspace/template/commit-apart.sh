# Ends the set-up, like commit.sh, and keeps what it wrote out of patches.
. ../scripts/snapshot.sh
. ../scripts/record.sh

set_apart() {
  require_checkout
  snapshot
  keep_objects
  git diff-tree -r "$from" "$tree" >"$private/setup.changes"
  echo "$tree" >"$private/setup.tree"
}
each set_apart
end_opening
