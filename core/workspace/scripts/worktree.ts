import { usingLfs } from './lfs.ts';
import { checkOutSubmodules } from './submodules.ts';

/*
 * A checkout has two git directories, and both borrow their objects from the bare copy. `.git` is the agent's.
 * The private one makes patches and checkpoints, and never borrows from the agent's, so nothing done there harms it.
 * These functions take the arguments that `startArguments` in ../supply.ts gives for each repository.
 */

/** Defines `take_start`, which picks those of repository `$n`. */
export const starting: string = `
take_start() {
  shift $((n * 4))
  commits=$1 start=$bare/starts/$2 author=$3 email=$4 format=sha1
  [ \${#base} -eq 40 ] || format=sha256
}
`;

/** Precedes `isolate`. Finds what to use where neither the caller nor the source says who commits. */
export const findIdentity: string = `
own_author= own_email= n=0
while [ $n -lt $count ]; do
  take_start "$@"
  [ -n "$author" ] || own_author=$(git config user.name) || own_author='Sandbay agent'
  [ -n "$email" ] || own_email=$(git config user.email) || own_email=agent@sandbay.invalid
  n=$((n + 1))
done
`;

const makePrivate = String.raw`
make_private() {
  git init -q --bare --template= --object-format=$format "$private"
  printf '%s\n' "$bare/objects" >"$private/objects/info/alternates"
  use_lfs "$private/config" compare
}
`;

// Runs in a checkout, or in a submodule of it.
const initialize = String.raw`
initialize() {
  git init -q --template= --object-format=$format
  printf '%s\n' "$bare/objects" >.git/objects/info/alternates
  [ ! -s "$bare/shallow" ] || cp "$bare/shallow" .git/
  [ ! -f "$bare/partial" ] || git config extensions.partialClone sandbay-source
  git config user.name "${'$'}{author:-$own_author}"
  git config user.email "${'$'}{email:-$own_email}"
}
`;

// `start` lists the refs that the session began with, as "<id> <name>" lines.
const makeRepository = `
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
`;

export const addWorktree: string = `${usingLfs}${makePrivate}${initialize}${makeRepository}
add_worktree() {
  take_start "$@"
  [ $n -eq 0 ] || mkdir -p "$directory"
  make_private
  cd -P "$directory"
  git --git-dir="$private" --work-tree=. -c checkout.workers=0 read-tree --reset $with_files "$base"
  make_repository
  ${checkOutSubmodules}
}
`;
