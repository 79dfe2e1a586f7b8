/**
 * For looking at git directories that the agent controls.
 * `locate DIRECTORY` sets `$gitdir` and `$common`, and fails if there is no repository. `locate_checkout` does so for
 * the checkout. `each_worktree FUNCTION` gives the git directory and the files of each worktree added to `$common`.
 */
export const locating: string = `
theirs() (
  unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES
  exec git --no-optional-locks -c core.fsmonitor=false -c core.quotePath=false "$@"
)
follow() {
  IFS= read -r target <"$1" || :
  target=\${target#gitdir: }
  case $target in /*) ;; *) target=\${1%/*}/$target ;; esac
}
locate() {
  gitdir=$1/.git
  if [ -f "$gitdir" ]; then follow "$gitdir"; gitdir=$target; fi
  common=$gitdir
  if [ -f "$gitdir/commondir" ]; then follow "$gitdir/commondir"; common=$target; fi
  [ -f "$gitdir/HEAD" ]
}
locate_checkout() { if is_worktree; then gitdir=$admin common=$bare; else locate "$directory"; fi; }
is_session() { [ "$common" -ef "$bare" ] && [ -d "$state/sessions/\${1##*/}/$repository" ]; }
each_worktree() {
  for added in "$common"/worktrees/*; do
    if [ ! -f "$added/gitdir" ] || is_session "$added"; then continue; fi
    follow "$added/gitdir"
    "$1" "$added" "\${target%/.git}"
  done
}
`;

// What a sparse checkout has put away counts as it stands in the agent's index, and git is told not to look for it.
export const keepSparse: string = String.raw`
keep_sparse() {
  [ -f "$gitdir/info/sparse-checkout" ] || return 0
  require_index
  theirs --git-dir="$gitdir" --work-tree="$directory/$1" -C "$directory/$1" ls-files -t -s >"$scratch/raw"
  prefix=$1 awk 'sub(/^S /, "") && !/^160000/ {
    at = index($0, "\t"); if (substr($0, at + 1, 1) == "\"") at++
    print substr($0, 1, at) ENVIRON["prefix"] substr($0, at + 1)
  }' "$scratch/raw" >"$scratch/entries"
  rm -f "$scratch/spare"
  GIT_INDEX_FILE=$scratch/spare git update-index --index-info <"$scratch/entries"
  printf '%s\n' "$common/objects" >>"$scratch/objects/info/alternates"
  GIT_INDEX_FILE=$scratch/spare git diff-files --diff-filter=D >"$scratch/raw"
  sed 's/^:\([0-7]*\) [0-7]* \([0-9a-f]*\) [0-9a-f]* D/\1 \2/' "$scratch/raw" >"$scratch/entries"
  git update-index --index-info <"$scratch/entries"
  cut -f 2- "$scratch/entries" >>"$scratch/sparse"
  keep=
}
keep_sparse_module() { if locate "$directory/$2"; then keep_sparse "$2/"; fi; }
skip_sparse() { [ ! -s "$scratch/sparse" ] || git update-index --skip-worktree --stdin <"$scratch/sparse"; }
if locate_checkout; then keep_sparse ''; fi
[ ! -s "$scratch/modules" ] || each_module keep_sparse_module "$scratch/modules"
skip_sparse
`;

/** Writes ignore rules for the worktrees that lie in the checkout: each is a second copy of the project. */
export const hideWorktrees: string = String.raw`
hide_worktree() {
  here=$(pwd -P)
  case $2 in "$here"/*) printf '%s\n' "${'$'}{2#"$here"}/" | sed 's/[[*?\\]/\\&/g' >>"$scratch/worktrees" ;; esac
}
if locate_checkout; then each_worktree hide_worktree; fi
`;
