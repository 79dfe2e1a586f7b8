# `finish` carries out the plan in `$session/update`. Each of its steps can be repeated, so whoever finds a plan
# there after a kill finishes it. The plan has the new record, and a directory for each repository that moves:
#   began             older than the snapshot that the plan was made from
#   was/, files/      the files that change, as they were and as they are to be
#   removed, written  their paths; `changed` has all that the source changed, and `conflicts` what did not merge
#   git/, modules/    what history.sh planned for the checkout and its submodules
#   private/          new files for the private git directory; `dropped` names those that go
# What the caller is to be told gathers in `$session/updated`, as "<kind> <repository number> <path>" lines.
. ../scripts/worktree.sh
. ../scripts/agent.sh
. ./markers.sh

exists() { [ -e "$1" ] || [ -L "$1" ]; }
is_file() { [ -f "$1" ] && [ ! -L "$1" ]; }
is_same() {
  if [ -L "$1" ]; then [ -L "$2" ] && [ "$(readlink "$1")" = "$(readlink "$2")" ]
  else is_file "$1" && is_file "$2" && cmp -s "$1" "$2"; fi
}
# The agent may be at work all the while.
is_untouched() {
  if [ -z "$recovering" ] && is_file "./$path" && [ -f "$plan/was/$path" ] && [ "$plan/began" -nt "./$path" ]; then return; fi
  is_same "./$path" "$plan/was/$path"
}
conflict() { printf '%s\n' "$line" >>"$plan/conflicts"; }
is_reachable() {
  parent=./$path nearest=
  while parent=${parent%/*}; [ "$parent" != . ]; do
    if [ -L "$parent" ] || { [ -e "$parent" ] && [ ! -d "$parent" ]; }; then return 1; fi
    [ ! -d "$parent" ] || nearest=${nearest:-$parent}
  done
  [ -w "${nearest:-.}" ]
}
remove_file() {
  is_reachable || { ! exists "./$path" || conflict; return; }
  if is_untouched; then rm -f "./$path"; elif exists "./$path"; then conflict; fi
  case $path in */*) rmdir -p -- "${path%/*}" 2>/dev/null || : ;; esac
}
write_file() {
  ready=$plan/files/$path target=./$path
  exists "$ready" || return 0
  is_reachable || { conflict; return; }
  [ -L "$target" ] || [ ! -d "$target" ] || rmdir "$target" 2>/dev/null || :
  if exists "$target" && ! is_untouched && ! is_same "$target" "$ready"; then
    if ! is_file "$target" || ! is_file "$ready" || ! is_file "$plan/was/$path"; then conflict; return; fi
    cp -p "$ready" "$plan/merged"
    outcome=0
    git merge-file -p -L agent -L base -L source "$target" "$plan/was/$path" "$ready" >"$plan/merged" 2>/dev/null || outcome=$?
    [ "$outcome" -eq 0 ] || conflict
    [ "$outcome" -lt 128 ] || return 0
    mv -f "$plan/merged" "$ready"
  fi
  [ -d "${target%/*}" ] || mkdir -p "${target%/*}"
  mv -f "$ready" "$target"
}

in_history() { theirs --git-dir="$gitdir" -c core.hooksPath=/dev/null "$@"; }
# A ref that the agent has moved meanwhile stays. If that is HEAD, the next update brings it along.
move_history() {
  [ -f "$1/refs" ] || return 0
  [ ! -f "$1/locking" ] || rm -f "$gitdir/index.lock" "$gitdir/HEAD.lock"
  if [ -s "$bare/shallow" ] && [ ! "$common" -ef "$bare" ]; then
    { cat "$bare/shallow"; [ ! -f "$common/shallow" ] || cat "$common/shallow"; } | sort -u >"$common/shallow.new"
    mv -f "$common/shallow.new" "$common/shallow"
  fi
  in_history unpack-objects -q <"$1/pack"
  is_head=yes
  while read -r ref was next <&4; do
    [ ! -f "$1/locking" ] || [ "$(cat "$1/locking")" != "$ref" ] || rm -f "$common/$ref.lock"
    now=$(in_history rev-parse -q --verify "$ref") || now=none
    if [ "$now" = "$was" ]; then
      echo "$ref" >"$1/locking"
      in_history update-ref --no-deref -m 'sandbay: update' "$ref" "$next" "${was#none}" || [ -z "$is_head" ]
      now=$next
    fi
    if [ -n "$is_head" ] && [ "$now" = "$next" ]; then
      : >>"$1/locking"
      in_history --work-tree=. update-index --index-info <"$1/index"
    fi
    is_head=
  done 4<"$1/refs"
  rm -f "$1/refs"
}
move_module() (
  cd "./$2" 2>/dev/null || exit 0
  if [ -d "$plan/modules/new/$2/.git" ]; then exists .git || mv "$plan/modules/new/$2/.git" .
  elif locate "$PWD"; then move_history "$plan/modules/moved/$2/.git"; fi
)
# Only the repository of a submodule that has no work of the agent's is listed.
retire_module() {
  [ ! -d "./$2/.git" ] || { rm -rf "$plan/retired"; mv "./$2/.git" "$plan/retired"; }
  rmdir -p -- "$2" 2>/dev/null || :
}
make_empty() { mkdir -p "./$2" 2>/dev/null || :; }

move_checkout() {
  cd "$directory"
  each_module retire_module "$plan/retiring"
  [ ! -f "$plan/removed" ] || { each_path remove_file "$plan/removed"; rm "$plan/removed"; }
  each_path write_file "$plan/written"
  each_module make_empty "$plan/missing"
  each_module move_module "$plan/present"
  locate_checkout || return 0
  move_history "$plan/git"
  [ ! -f "$plan/config" ] || mv -f "$plan/config" "$common/config"
}
finish_repository() {
  plan=$session/update/$repository
  [ -d "$plan" ] || return 0
  if has_entries "$directory"; then move_checkout; fi
  cd /
  while read -r file; do rm -f "$private/$file"; done <"$plan/dropped"
  for file in "$plan/private"/* "$plan/private/checkpoints"/*; do
    [ ! -f "$file" ] || mv -f "$file" "$private/${file#"$plan/private/"}"
  done
  cp "$plan/conflicts" "$private/conflicts"
  { sed "s/^/conflict $n /" "$plan/conflicts"; sed "s/^/changed $n /" "$plan/changed"; } >>"$session/updated"
}
finish() {
  recovering=$1
  each finish_repository
  for copy in spare session; do
    cp "$session/update/session.json" "$session/next.json"
    [ "$copy" = spare ] || sync -f "$state" "$top" 2>/dev/null || :
    mv -f "$session/next.json" "$session/$copy.json"
  done
  make_directory "$scratch"
  mv "$session/update" "$scratch/finished"
  sync "$session"
}
