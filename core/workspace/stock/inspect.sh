# Defines `inspect FILES WHERE HELD`. HELD is empty if no patch holds the files.
. ./refs.sh

# A file that was only moved, and then edited, has nothing of its own in the index.
status() { theirs --git-dir="$1" --work-tree="$2" -C "$2" status --porcelain=2 --renames --ignore-submodules=all "$3" >"$scratch/status"; }
inspect_staged() {
  if theirs --git-dir="$1" diff-index --cached --quiet HEAD -- 2>/dev/null; then return; fi
  status "$1" "$2" -uno
  if grep -v '^2 .* [RC]100 ' "$scratch/status" | grep -q '^[12] [MATRC][MDT] '; then
    strand "staged changes that the files no longer have$3$where" git -C "$2" diff --cached --binary --no-color
  fi
}
# It works on a copy of the index. "git add" would refuse a path outside a sparse checkout, or an empty repository.
inspect_uncommitted() {
  status "$1" "$2" -unormal
  [ ! -s "$scratch/status" ] || strand "uncommitted files$3$where" sh -c 'cd "$0" && d=$(mktemp -d) && i=$(git rev-parse --git-path index) && { [ ! -f "$i" ] || cp -p "$i" "$d"; } && export GIT_INDEX_FILE="$d/index" && git ls-files -zmo --exclude-standard | git update-index --add --remove --replace -z --stdin && git diff --cached --binary --no-color && rm -r "$d"' "$2"
}
note_detached() {
  read -r tip <"$1/HEAD" || :
  case $tip in ref:*) ;; *) echo "$tip commit left" >>"$scratch/refs" ;; esac
}
note_worktree() {
  inspect_stopped "$1" " in the worktree $2"
  note_left "$1"
  note_detached "$1"
}
# Its uncommitted files may stand on commits of the checkout's, whose changes the checkout's own files have undone.
inspect_under_worktree() {
  [ -n "$head" ] && under=$(theirs --git-dir="$1" rev-parse -q --verify HEAD) || return 0
  g merge-base --is-ancestor "$under" "$head" && ! g merge-base --is-ancestor "$under" "$base" 2>/dev/null || return 0
  status "$1" "$2" -unormal
  [ -s "$scratch/status" ] && [ "$(g rev-parse "$head^{tree}")" != "${whole-}" ] || return 0
  strand_commit "$under" "the commits under the worktree $2"
}
inspect_worktree() {
  [ -f "$2/.git" ] || return 0
  inspect_under_worktree "$1" "$2"
  inspect_staged "$1" "$2" " in the worktree $2"
  inspect_uncommitted "$1" "$2" " in the worktree $2"
  [ -n "${in_worktree-}" ] || inspect_nested_in_worktree "$2"
}

inspect_all() {
  where=$2 seen= head=
  [ -z "$3" ] || head=$(g rev-parse -q --verify HEAD) || [ $? -eq 1 ]
  peeled='%(if)%(*objectname)%(then)%(*objectname) %(*objecttype)%(else)%(objectname) %(objecttype)%(end)'
  g for-each-ref --format="$peeled %(refname)" >"$scratch/refs"
  inspect_stopped "$gitdir" ''
  note_left "$gitdir"
  if [ -n "$1" ] && [ -z "$3" ]; then note_detached "$gitdir"; fi
  each_worktree note_worktree
  note_stashed_on
  # Commits come first, since the rest applies on top of them.
  inspect_refs
  [ -z "$1" ] || inspect_staged "$gitdir" "$1" ''
  if [ -n "$1" ] && [ -z "$3" ]; then inspect_uncommitted "$gitdir" "$1" ''; fi
  each_worktree inspect_worktree
}
inspect() {
  set +e
  (set -e; unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY; inspect_all "$@")
  failed=$?
  set -e
  [ "$failed" -eq 0 ] || strand "the git directory $common, which git cannot read" tar -cf - -C "$common" .
}
# A repository in the patch is held even if its build is too large to save. One among the ignored files is not.
