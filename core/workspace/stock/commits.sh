# These look at the repository that `locate` found, and call `strand WHAT PROGRAM...` for all that no patch holds.
#   $head    the commit that the files stand for, if a patch holds them
#   $known   a file of "<id> <name>" lines: what the repository began with
#   $since   in a repository that Sandbay did not make, the time before which no commit is the agent's
# shellcheck disable=SC2013,SC2046,SC2086 # Lists of commits are to be split.
. ./shared.sh

# A commit's work is all that it has changed since it left the history that the user has.
g() { theirs --git-dir="$gitdir" "$@"; }
strand_commit() {
  case $seen in *"$1"*) return ;; esac
  seen="$seen $1"
  fork=$(g merge-base "$1" "$base" 2>/dev/null) ||
    fork=$(g merge-base "$1" $(g for-each-ref --count=100 --format='%(objectname)' refs/remotes) $head 2>/dev/null) ||
    fork=$(g hash-object -t tree /dev/null)
  [ "$fork" != "$1" ] || fork=$(g merge-base "$1" HEAD 2>/dev/null) || fork=$(g hash-object -t tree /dev/null)
  # shellcheck disable=SC2154 # `inspect` sets `where`.
  strand "$2$where" git --git-dir="$common" diff-tree -p --binary "$fork" "$1"
}
has_same_files() {
  set -- $(g rev-parse "$1^{tree}" ${head:+"$head^{tree}"})
  [ "$1" = "${whole-}" ] || [ "$1" = "${2-}" ]
}
added_lines() { g rev-list --no-merges "$1" | g diff-tree --stdin --no-commit-id -p | grep -a '^+'; }
was_picked() {
  [ -n "$head" ] && left=$(g rev-list -1 --cherry-pick --right-only "$head...$1") && [ -z "$left" ] || return 1
  # To git, commits that differ in white space are the same.
  added_lines "$1..$head" >"$scratch/picked"
  ! added_lines "$head..$1" | grep -aqvFxf "$scratch/picked"
}

# A stash has up to three parts: the files, what was staged, and the untracked files.
strand_stash() {
  [ -z "$since" ] || [ "$(g log -1 --format=%ct "$1")" -ge "$since" ] || return 0
  untracked=$(g rev-parse -q --verify "$1^3") || :
  if [ -n "$untracked" ] || [ "$(g rev-parse "$1^{tree}")" != "${whole-}" ]; then
    strand "$2$where" git --git-dir="$common" show --format= --binary --no-color -m --first-parent "$1" $untracked
  fi
  g diff-tree -r --name-only "$1^1" "$1^2" >"$scratch/staged"
  [ -s "$scratch/staged" ] || return 0
  g diff-tree -r --name-only "$1^2" "$1" >"$scratch/unstaged"
  if grep -qFxf "$scratch/staged" "$scratch/unstaged"; then
    strand "what was staged in $2$where" git --git-dir="$common" diff-tree -p --binary "$1^1" "$1^2"
  fi
}
note_stashed_on() {
  grep -q ' refs/stash$' "$scratch/refs" || return 0
  g log -g --format=%P refs/stash | sed 's/ .*/ commit stashed/' >>"$scratch/refs"
}
inspect_stashes() {
  ids=$(g rev-list -g refs/stash) number=0
  for id in ${ids:-$1}; do
    strand_stash "$id" "the stash \"stash@{$number}\""
    number=$((number + 1))
  done
}

inspect_stopped() {
  for part in rebase-merge rebase-apply; do
    [ ! -s "$1/$part/orig-head" ] || strand_commit "$(cat "$1/$part/orig-head")" "a stopped rebase$2"
  done
  [ ! -f "$1/rebase-apply/applying" ] ||
    strand "a stopped \"git am\"$2$where" sh -c 'cat "$0"/[0-9]*' "$1/rebase-apply"
  if [ -s "$1/MERGE_HEAD" ]; then
    for id in $(cat "$1/MERGE_HEAD"); do strand_commit "$id" "a stopped merge$2"; done
  fi
  picks=
  [ ! -s "$1/CHERRY_PICK_HEAD" ] || picks=$(cat "$1/CHERRY_PICK_HEAD")
  [ ! -s "$1/sequencer/todo" ] || picks="$picks $(sed -n 's/^pick \([0-9a-f]*\).*/\1/p' "$1/sequencer/todo")"
  [ -z "${picks# }" ] || strand "a stopped cherry-pick$2$where" git --git-dir="$common" show --binary --no-color $picks
  for part in rebase-merge/autostash rebase-apply/autostash MERGE_AUTOSTASH; do
    [ ! -s "$1/$part" ] || strand_stash "$(cat "$1/$part")" "the autostash$2"
  done
}
