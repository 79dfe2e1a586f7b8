# Plans what becomes of the repository that `locate` found, when its base goes from `$old` to `$new`.
# The directory `$1` of `plan_history` gets `refs`, with "<ref> <old> <new>" lines, of which the first is for HEAD,
# `index`, a list of entries, and `pack`, with the objects that both need.
. ../scripts/agent.sh
. ./trees.sh
: "${old=}${new=}${commit_ground=}"

# Sets `$head`, and lets the workshop read the agent's objects.
enter_history() {
  for part in rebase-merge:rebase rebase-apply:'rebase or "git am"' MERGE_HEAD:merge CHERRY_PICK_HEAD:cherry-pick \
    REVERT_HEAD:revert sequencer:cherry-pick BISECT_LOG:bisection; do
    [ ! -e "$gitdir/${part%%:*}" ] || refuse "a ${part#*:} is in progress in $1. Finish or abort it"
  done
  [ ! -e "$gitdir/index.lock" ] || refuse "git is at work in $1. Wait for it, or remove $gitdir/index.lock if it has died"
  head=$(theirs --git-dir="$gitdir" rev-parse -q --verify 'HEAD^{commit}') || { head=; return; }
  [ -z "$(theirs --git-dir="$gitdir" ls-files -u)" ] || refuse "git has unmerged files in $1. Resolve them and run \"git add\""
  printf '%s\n' "$common/objects" >>"$scratch/objects/info/alternates"
  [ ! -s "$common/shallow" ] || cat "$common/shallow" >>"$GIT_DIR/shallow"
}
refuse() { printf %s "$1" >&2; exit "$exit_busy"; }

# Prints the tree `$1`, which stands on the commit `$2`, as it is on the new base. Where the source has taken a later
# state of a file than the tree has, the tree brings nothing of its own.
carry() (
  : >"$scratch/overtaken"
  for taken in "$scratch/taken"/*; do
    [ -s "$taken" ] || continue
    fork=$(git merge-base "$2" "${taken##*.}") || fork=$old
    paths_between "$fork" "$1" >"$scratch/since"
    among 0 "$scratch/since" "$taken" >>"$scratch/overtaken"
  done
  tree=$1
  [ ! -s "$scratch/overtaken" ] || tree=$(overlay "$1" "$scratch/overtaken")
  merge "$commit_ground" "$tree" "$new" agent
)
# Sets `$moved` to what stands for the commit `$1` from now on.
find_moved() {
  if [ -f "$scratch/moved/$1" ]; then read -r moved <"$scratch/moved/$1"
  elif is_ancestor "$1" "$old" || is_ancestor "$1" "$new"; then moved=$new
  else moved=$1; fi
}
# A commit keeps its author, dates and message. One that has become empty goes.
replay() {
  commit=$1 parents=
  shift
  for parent do
    find_moved "$parent"
    case $parents in *"$moved"*) ;; *) parents="$parents $moved" ;; esac
  done
  carried=$(carry "$commit" "$commit")
  own=$(git rev-parse "$commit^{tree}") before=$(git rev-parse -q --verify "$commit^^{tree}") || :
  # shellcheck disable=SC2086 # Each parent is a word.
  set -- ${parents:-$new}
  if [ $# -eq 1 ] && [ "$own" != "$before" ] && [ "$carried" = "$(git rev-parse "$1^{tree}")" ]; then echo "$1"
  else
    git cat-file commit "$commit" >"$scratch/commit"
    { echo "tree $carried"; printf 'parent %s\n' "$@"
      sed -e '1,/^$/{' -e '/^tree /d' -e '/^parent /d' -e '/^gpgsig/d' -e '/^mergetag /d' -e '/^ /d' -e '}' "$scratch/commit"
    } >"$scratch/replayed"
    git hash-object -t commit -w "$scratch/replayed"
  fi >"$scratch/moved/$commit"
}

plan_history() {
  mkdir -p "$1" "$scratch/moved"
  echo "$new" >"$scratch/moved/$old"
  # What the agent has merged from elsewhere stays as it is.
  only=
  if is_ancestor "$old" "$head"; then only=--ancestry-path; fi
  git rev-list --reverse --topo-order --parents ${only:+"$only"} "$head" "^$old" "^$new" >"$scratch/commits"
  # shellcheck disable=SC2086 # A commit, and its parents.
  while read -r line <&4; do replay $line; done 4<"$scratch/commits"
  find_moved "$head"
  ref=$(theirs --git-dir="$gitdir" symbolic-ref -q HEAD) || ref=HEAD
  echo "$ref $head $moved" >"$1/refs"

  # Files that are only meant to be added have no content yet.
  theirs --git-dir="$gitdir" -c diff.renames=false diff-index --cached --ita-invisible-in-index "$head" >"$scratch/between"
  sed 's/^:[0-7]* \([0-7]*\) [0-9a-f]* \([0-9a-f]*\) [A-Z]/\1 \2/' "$scratch/between" >"$scratch/entries"
  staged=$(overlay "$head" "$scratch/entries")
  carried=$moved
  [ ! -s "$scratch/entries" ] || carried=$(carry "$staged" "$head")
  entries_between "$staged" "$carried" >"$1/index"
  printf '%s\n' "$moved" "$carried" "^$new" "^$new^{tree}" "^$head" "^$head^{tree}" >"$scratch/range"
  # Not only what was written here: an object may be among those that Sandbay saved, which the agent cannot read.
  git pack-objects -q --revs --stdout <"$scratch/range" >"$1/pack"
}

# Adds the source's branches and tags, unless the agent has moved them, and its own branches that lie under HEAD.
plan_other_refs() {
  theirs --git-dir="$gitdir" for-each-ref --format='%(objectname) %(refname) %(symref)%(worktreepath)' >"$scratch/refs"
  awk 'FILENAME == ARGV[1] { if (FNR > 1 && !($2 in began)) began[$2] = $1; next }
    FILENAME == ARGV[2] { now[$2] = $1; if (NF > 2) held[$2] = 1; next }
    FNR > 1 && !($2 in held) && now[$2] == began[$2] && now[$2] != $1 { print $2, now[$2] == "" ? "none" : now[$2], $1 }
  ' "$private/start" "$scratch/refs" "$2" >"$scratch/following"
  cat "$scratch/following" >>"$1/refs"
  awk 'FILENAME == ARGV[1] { if (FNR > 1) source[$2] = 1; next }
    NF == 2 && $2 ~ /^refs\/heads\// && !($2 in source)' "$private/start" "$scratch/refs" >"$scratch/branches"
  while read -r tip ref; do
    [ ! -f "$scratch/moved/$tip" ] || { find_moved "$tip"; echo "$ref $tip $moved"; }
  done <"$scratch/branches" >>"$1/refs"
}
