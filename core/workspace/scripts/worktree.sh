# A checkout has two git directories, and both borrow their objects from the bare copy. `.git` is the agent's.
# The private one makes patches and checkpoints, and never borrows from the agent's, so nothing done there harms it.
# These functions take the arguments that `startArguments` in ../supply.ts gives for each repository.
. ./submodules.sh

# Picks those of repository `$n`.
take_start() {
  shift $((n * 4))
  commits=$1 start=$bare/starts/$2 author=$3 email=$4 format=sha1
  [ ${#base} -eq 40 ] || format=sha256
}

# Precedes `isolate`. Finds what to use where neither the caller nor the source says who commits.
find_identity() {
  own_author= own_email= n=0
  while [ "$n" -lt "$count" ]; do
    take_start "$@"
    [ -n "$author" ] || own_author=$(git config user.name) || own_author='Sandbay agent'
    [ -n "$email" ] || own_email=$(git config user.email) || own_email=agent@sandbay.invalid
    n=$((n + 1))
  done
}

# `use_lfs CONFIG MODE` sets the filter up in a settings file if the session has content in Git LFS.
use_lfs() {
  [ -f "$start/lfs-filter" ] || return 0
  filter="sh '$(printf %s "$start/lfs-filter" | sed -e "s/'/'\\\\''/g" -e 's/%/%%/g')'"
  git config -f "$1" filter.lfs.smudge "$filter smudge %f"
  git config -f "$1" filter.lfs.clean "$filter $2 %f"
  git config -f "$1" filter.lfs.required true
  # The real one, too, then leaves a pointer where another commit's content is not here.
  git config -f "$1" lfs.skipDownloadErrors true
}

make_private() {
  git init -q --bare --template= --object-format="$format" "$private"
  printf '%s\n' "$bare/objects" >"$private/objects/info/alternates"
  use_lfs "$private/config" compare
}

# Runs in a checkout, or in a submodule of it.
initialize() {
  git init -q --template= --object-format="$format"
  printf '%s\n' "$bare/objects" >.git/objects/info/alternates
  [ ! -s "$bare/shallow" ] || cp "$bare/shallow" .git/
  [ ! -f "$bare/partial" ] || git config extensions.partialClone sandbay-source
  git config user.name "${author:-$own_author}"
  git config user.email "${email:-$own_email}"
}

# `start` lists the refs that the session began with, as "<id> <name>" lines.
make_repository() {
  branch=refs/heads/session/$name
  mkdir -p .git/hooks .git/info
  initialize
  echo "ref: $branch" >.git/HEAD
  cp -R "$start/git/." .git/
  use_lfs .git/config clean
  git -c core.hooksPath=/dev/null update-ref "$branch" "$base"
  cp -p "$private/index" .git/index
  { echo "$base $branch"; sed 1d .git/packed-refs; } >"$private/start"
}

obtain() { git cat-file -e "$1" 2>/dev/null; }
check_out() (
  mkdir -p "$directory/$2"
  cd "$directory/$2"
  initialize
  echo "$1" >.git/HEAD
  git read-tree --reset ${with_files:+-u} "$1"
)
# Follows the checkout of `base`. Makes a repository of each submodule whose commit the bare copy has.
check_out_submodules() {
  (
    make_directory "$scratch"
    cd "$directory"
    export GIT_DIR="$private" GIT_WORK_TREE=.
    flatten "$base" ''
    flat=$base
    if [ -f "$scratch/modules" ] || [ -f "$scratch/missing" ]; then
      commit_index
      echo "$flat" >"$private/flat"
      : >>"$scratch/modules"
      : >>"$scratch/missing"
      mv "$scratch/modules" "$scratch/missing" "$private/"
    fi
    # With HEAD at the index's own tree, git status has nothing to compare there.
    echo "$flat" >"$private/HEAD"
  )
  [ ! -s "$private/modules" ] || each_module check_out "$private/modules"
}

add_worktree() {
  take_start "$@"
  [ "$n" -eq 0 ] || mkdir -p "$directory"
  make_private
  cd -P "$directory"
  git --git-dir="$private" --work-tree=. -c checkout.workers=0 read-tree --reset ${with_files:+-u} "$base"
  make_repository
  check_out_submodules
}
