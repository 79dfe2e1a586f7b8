# Leaves `patch` and `extras.patch` in `$out`.
. ../scripts/snapshot.sh
. ../scripts/is-read.sh
. ./nested.sh

# What the caller wrote with `writeLocalFile` is no work of the agent's while it has the same sum.
skip_written() {
  [ -s "$private/written" ] || return 0
  while IFS='	' read -r _ path; do
    [ ! -f "$path" ] || [ ! -r "$path" ] || printf '%s\n' "$path"
  done <"$private/written" >"$work/paths"
  git hash-object --no-filters --stdin-paths <"$work/paths" >"$work/sums"
  paste "$work/sums" "$work/paths" | grep -Fxf "$private/written" | cut -f 2- >>"$work/skipped"
}
skip_worktree() { skip "$2"; say worktree "$2"; }
save_ignored() {
  git ls-files -z --others --directory >"$work/found"
  [ ! -s "$private/local" ] || cat "$private/local" >>"$work/found"
  [ ! -s "$work/found" ] || as_entries "$work/found" >"$work/entries"
  if [ -f "$session/setup.done" ] && [ -s "$work/entries" ]; then
    for list in setup.untracked local; do [ ! -s "$private/$list" ] || as_entries "$private/$list"; done >"$work/old"
  fi
  skip_written
  save_extras "$key" "$tree"
}

take_repository() {
  snapshot
  is_read "$tree" || say unread
  (nest; patch >>"$out/patch")
  cd -P .
  start_extras checkout
  [ ! -s "$scratch/large" ] || while IFS= read -r path <&4; do
    skip "$PWD/$path"
    strand "the file $PWD/$path, which is over $((patched_bytes / 1048576)) MiB" cat "$PWD/$path"
  done 4<"$scratch/large"
  if locate_checkout; then each_worktree skip_worktree; fi
  save_ignored
  if locate_checkout; then
    each_worktree save_ignored_in_worktree
    known=$private/start since= place=
    [ -f "$known" ] || known=/dev/null
    [ "$key" = . ] || place=" in $directory"
    inspect "$directory" "$place" yes
  fi
  echo . >"$work/all"
  inspect_nested "$work/all"
}
# With several repositories, the session's directory has room for other files.
take_between() (
  [ "$key" != . ] && [ -d "$top" ] || exit 0
  isolate
  cd -P "$top"
  set --
  n=0
  while [ "$n" -lt "$count" ]; do use "$n"; set -- "$@" "$directory"; n=$((n + 1)); done
  start_extras between
  list_outside . "$@" | as_lines >"$work/entries"
  [ -s "$work/entries" ] || exit 0
  [ ! -f "$session/setup.done" ] || echo . >"$work/old"
  use_scratch_repository
  save_extras . ''
  inspect_nested "$work/entries"
)
start_taking() {
  find_marker "$session"
  began=$marker
  widen_marker
}
