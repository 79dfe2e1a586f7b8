# Keeps the files as they were handed over, for taken.sh. `$1` is the commit that they were published as, if any.
. ../scripts/lock.sh
. ../scripts/snapshot.sh

note() {
  require_checkout
  snapshot
  whole=$tree
  keep_objects
  locate_checkout && head=$(theirs --git-dir="$gitdir" rev-parse -q --verify HEAD) || head=$base
  echo "$tree $head $1" >>"$private/handed"
}
lock_session
each note "$1"
