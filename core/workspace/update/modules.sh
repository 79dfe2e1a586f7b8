# The files of submodules move with all the others. These plan what becomes of their repositories.
. ../scripts/worktree.sh
. ./history.sh
: "${plan=}"

# Prints the commit `$1` with the files of its submodules in their place, and lists those in the directory `$2`.
flat_commit() (
  scratch=$2
  make_directory "$scratch"
  export GIT_OBJECT_DIRECTORY="$private/objects"
  # shellcheck disable=SC2329 # `flatten` calls it.
  obtain() { git cat-file -e "$1" 2>/dev/null; }
  : >"$scratch/modules"
  : >"$scratch/missing"
  git read-tree "$1"
  flatten "$1" ''
  flat=$1
  if [ -s "$scratch/modules" ] || [ -s "$scratch/missing" ]; then commit_index; fi
  echo "$flat"
)
commit_at() { path=$2 awk '{ id = $1; sub(/^[^ ]* /, "") } $0 == ENVIRON["path"] { print id }' "$1"; }

require_module() {
  [ -z "$(commit_at "$scratch/old/modules" "$2")" ] ||
    refuse "the source lacks the new commit of the submodule $2. Run \"git submodule update --init --recursive\" there"
}
plan_module() (
  old=$(commit_at "$scratch/old/modules" "$2") new=$1
  if [ ! -e "$directory/$2/.git" ] && [ -z "$old" ]; then
    mkdir -p "$plan/modules/new/$2"
    cd "$plan/modules/new/$2"
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY
    initialize
    echo "$new" >.git/HEAD
    git read-tree "$new"
  elif [ -n "$old" ] && [ "$old" != "$new" ] && locate "$directory/$2"; then
    enter_history "$directory/$2"
    rm -rf "$scratch/taken" "$scratch/moved"
    commit_ground=$old
    [ -z "$head" ] || plan_history "$plan/modules/moved/$2/.git"
  fi
)
plan_retirement() {
  [ -z "$(commit_at "$scratch/new/modules" "$2")" ] && locate "$directory/$2" || return 0
  work=$(theirs --git-dir="$gitdir" rev-list -1 --all --reflog "^$1") || return 0
  if [ -z "$work" ] && theirs --git-dir="$gitdir" diff-index --cached --quiet "$1" --; then printf '%s %s\n' "$1" "$2"; fi
}
plan_modules() {
  each_module plan_module "$scratch/new/modules"
  each_module plan_retirement "$scratch/old/modules" >"$scratch/retiring"
  sort -r -k 2 "$scratch/retiring" >"$plan/retiring"
  cp "$scratch/new/modules" "$plan/present"
  cp "$scratch/new/missing" "$plan/missing"
}
