# For looking at git directories that the agent controls.
# `locate DIRECTORY` sets `$gitdir` and `$common`, and fails if there is no repository. `locate_checkout` does so for
# the checkout. `each_worktree FUNCTION` gives the git directory and the files of each worktree added to `$common`.
. ./prelude.sh

theirs() (
  unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES
  exec git --no-optional-locks -c core.fsmonitor=false -c core.quotePath=false "$@"
)
follow() {
  IFS= read -r target <"$1" || :
  target=${target#gitdir: }
  case $target in /*) ;; *) target=${1%/*}/$target ;; esac
}
locate() {
  gitdir=$1/.git
  if [ -f "$gitdir" ]; then follow "$gitdir"; gitdir=$target; fi
  common=$gitdir
  if [ -f "$gitdir/commondir" ]; then follow "$gitdir/commondir"; common=$target; fi
  [ -f "$gitdir/HEAD" ]
}
locate_checkout() { if is_worktree; then gitdir=$admin common=$bare; else locate "$directory"; fi; }
is_session() { [ "$common" -ef "$bare" ] && [ -d "$state/sessions/${1##*/}/$repository" ]; }
each_worktree() {
  for added in "$common"/worktrees/*; do
    if [ ! -f "$added/gitdir" ] || is_session "$added"; then continue; fi
    follow "$added/gitdir"
    "$1" "$added" "${target%/.git}"
  done
}
