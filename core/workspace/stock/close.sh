# Keeps all that the session holds as the closed session that expires at `$2`, and then removes the checkouts.
# `$1` is the time now, and `$3` the record.
. ../scripts/discard.sh
. ../scripts/prune.sh
. ../scripts/bases.sh
. ./take.sh

is_this_session || exit 0
lock_session
is_this_session || exit 0
start_taking
out=$scratch/entry
keep() { ! has_entries "$directory" || take_repository; }
strand() (
  mkdir -p "$out/stranded"
  file=$(mktemp "$out/stranded/XXXXXX") what=$1
  shift
  unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY
  { [ "$1" = cat ] && ln -f "$2" "$file" 2>/dev/null; } || "$@" >"$file"
  say kept "$what" "stranded/${file##*/}"
)
cd /
if is_recorded; then
  mkdir -p "$out" "$state/closed"
  { each keep; take_between; say_patches; } >"$out/report"
  if [ ! -f "$state/began" ] || [ "$state/began" -nt "$began" ]; then touch -r "$began" "$state/began"; fi
  if [ -s "$out/patch" ] || [ -s "$out/extras.patch" ] || [ -d "$out/stranded" ]; then
    if tr '\036' '\n' <"$out/report" | grep -qx unread; then : >"$out/unread"; fi
    with_bases "$3" >"$out/session.json"
    cp "$out/session.json" "$out/spare.json"
    find "$out" -exec sync {} +
    mv "$out" "$state/closed/$2.${scratch##*/}"
    sync "$state/closed" "$state"
  fi
  : >"$session/directory.ours"
  # If the record outlasted the files, they would read as deleted.
  rm "$session/session.json"
  sync "$session"
fi
discard
prune "$1"
# What killed callers left on its way in or out.
find "$state/tmp/." ! -name . -prune -mtime +1 -exec rm -rf {} + 2>/dev/null || :
