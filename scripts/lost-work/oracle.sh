# Says with plain git and grep what a sequence has left. It changes nothing, and prints lines of two kinds:
#   mark-<n>-end   a marker that is still reachable
#   untidy         something is in git alone, so that the sandbox may be kept
# shellcheck disable=SC2046,SC2086 # Lists of commits are to be split.
# These come from the sequence.
: "${root?}${checkout?}${outside?}"
export GIT_OPTIONAL_LOCKS=0
marker='mark-[0-9b]*-end'

# Prints the markers in the index of the current directory.
look_at_index() {
  git grep -ho --cached "$marker"
  gitdir=$(git rev-parse --absolute-git-dir)
  for file in MERGE_HEAD rebase-merge/orig-head rebase-merge/autostash; do
    [ ! -f "$gitdir/$file" ] || { git grep -ho "$marker" $(cat "$gitdir/$file"); echo untidy; }
  done
  [ ! -f "$gitdir/CHERRY_PICK_HEAD" ] || echo untidy
  if [ -d .git ]; then dirty='^[^ ?][^ ]'; else dirty=.; fi
  if git status --porcelain | grep -q "$dirty"; then echo untidy; fi
  left=$(sed -n 's/.*checkout: moving from \([0-9a-f]\{40\}\) .*/\1/p' "$gitdir/logs/HEAD")
  [ -z "$left" ] || [ -z "$(git rev-list -1 $left --not "$head")" ] || echo untidy
}

# What a sparse checkout has put away counts as a file.
look_at_sparse() {
  git -c core.quotePath=false ls-files -t | sed -n 's/^S //p' | while IFS= read -r path; do
    [ -e "$path" ] || git show ":$path" | grep -o "$marker"
  done
}

look_at_repository() {
  head=$(git rev-parse -q --verify HEAD)
  git worktree list --porcelain >"$outside/worktrees"
  tips="$(git rev-parse --branches --tags) $(sed -n '/^HEAD 0*$/d; s/^HEAD //p' "$outside/worktrees")"
  for stash in $(git stash list --format=%H); do
    tips="$tips $stash $stash^2 $(git rev-parse -q --verify "$stash^3")"
    echo untidy
  done
  [ -z "$(git rev-list -1 $tips --not $head)" ] || echo untidy
  # What the current commit's history has had, and the files no longer have, was taken out on purpose.
  { echo none; [ -z "$head" ] || git log -p -m --format= "$head" | grep -o "$marker"; } >"$outside/history"
  {
    git grep -ho "$marker" $tips
    look_at_index
    sed -n '2,$s/^worktree //p' "$outside/worktrees" | while IFS= read -r tree; do
      if cd "$tree"; then look_at_index; else echo untidy; fi
    done
  } | grep -vFxf "$outside/history"
  [ ! -f .git/info/sparse-checkout ] || { look_at_sparse; [ "$PWD" = "$checkout" ] || echo untidy; }
  case $PWD in */tree[0-9]*/*) echo untidy ;; esac
}

grep -rho --exclude-dir=.git --exclude-dir=.sandbay "$marker" "$root" "$outside"/tree*
find "$root" "$outside" -name .sandbay -prune -o -name .git -prune -print | while IFS= read -r found; do
  # The checkout's own is a file where a session is a worktree.
  if [ -d "$found" ] || [ "$found" = "$checkout/.git" ]; then (cd "${found%/.git}" && look_at_repository); fi
done
echo 'done'
