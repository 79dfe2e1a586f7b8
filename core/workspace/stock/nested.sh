# `inspect_nested LIST` inspects each repository among the paths in that file that was written to after `$marker`.
# No patch holds the files of one that is too large to save, is sparse, or lies in another worktree.
. ./extras.sh
. ./inspect.sh

# A nested repository's worktree needs this only if it lies outside the root, where nothing else looks.
as_entries() { as_lines <"$1" | sed -e 's|/$||' -e 's|^|./|'; }
save_ignored_in_worktree() (
  [ -f "$2/.git" ] || exit 0
  cd "$2"
  start_extras "worktree-${3-}${1##*/}"
  theirs --git-dir="$1" --work-tree=. ls-files -z --others --ignored --exclude-standard --directory >"$work/found"
  as_entries "$work/found" >"$work/entries"
  save_extras "other-worktrees/$name/$n-${3-}${1##*/}" ''
)
save_ignored_far_away() {
  case $2 in "${state%/*}"/*) ;; *) save_ignored_in_worktree "$1" "$2" "${nested##*/}-" ;; esac
}

is_skipped() {
  [ -f "$work/skipped" ] || return 1
  while IFS= read -r path; do case $1 in "$path"/*) return 0 ;; esac; done <"$work/skipped"
  return 1
}
is_held() {
  [ -z "${in_worktree-}" ] || return 1
  if [ -f "$gitdir/info/sparse-checkout" ] && g ls-files -t | grep -q '^S '; then return 1; fi
  while IFS= read -r path; do
    path=${path#"$prefix"}
    case $1/ in ./"${path%/}"/*) return 1 ;; esac
    case ./$path in "$1"/*) [ -n "$(git --literal-pathspecs ls-files -- "$1")" ] || return 1 ;; esac
  done <"$work/unsaved"
}
inspect_nested() {
  walk "$1" '-name node_modules -prune -o -name .git -prune -print0' >"$work/found"
  [ -s "$work/found" ] || return 0
  as_lines <"$work/found" >"$work/repositories"
  while IFS= read -r nested <&5; do
    nested=${nested%/.git}
    # The root is the agent's own repository only where it never had a session, as under a framework.
    if [ "$nested" = . ] && { [ -z "${sessionless-}" ] || [ -n "${in_worktree-}" ]; }; then continue; fi
    if is_skipped "$nested" || ! locate "$PWD${nested#.}" || [ "$common" != "$gitdir" ] || [ ! -d "$gitdir/objects" ]; then continue; fi
    if is_held "$nested"; then held=yes; else held=; fi
    [ -z "$held" ] || [ -n "$(find "$gitdir" -newer "$marker" | head -n 1)" ] || continue
    [ -n "${in_worktree-}" ] || each_worktree save_ignored_far_away
    known=/dev/null since=$(date -r "$marker" +%s)
    inspect "$PWD${nested#.}" " in $PWD${nested#.}" "$held"
  done 5<"$work/repositories"
}
inspect_nested_in_worktree() (
  in_worktree=yes scratch=$scratch/worktree
  cd "$1"
  start_extras nested
  echo . >"$work/all"
  inspect_nested "$work/all"
)
