import { exits } from './prelude.ts';

/** Succeeds if the session's files are there. */
export const verify: string = 'require_checkout';

/** Prints the commits that the bare copy holds, and `shallow` if it lacks some of their history. */
export const survey: string = `
command -v git >/dev/null || { echo 'git is not installed in the sandbox' >&2; exit 1; }
isolate
mkdir -p "$state/repositories" "$state/sessions" "$state/tmp"
[ -s "$state/.gitignore" ] || echo '*' >"$state/.gitignore"
[ ! -s "$bare/shallow" ] || echo shallow
[ ! -d "$bare" ] || git --git-dir="$bare" for-each-ref --format='%(objectname)' refs/sandbay/v1/commits
`;

// Built aside and renamed, so that of several opens at once one wins and none sees half a repository.
const makeBare = `
if [ ! -d "$bare" ]; then
  new=$scratch/$repository.git
  git init -q --bare --template= --object-format="$format" "$new"
  mkdir "$new/worktrees" "$new/info" "$new/hooks"
  git config -f "$new/config" core.repositoryFormatVersion 1
  git config -f "$new/config" extensions.worktreeConfig true
  git config -f "$new/config" --unset core.bare
  git config -f "$new/config.worktree" core.bare true
  if [ -z "$identity" ]; then
    git config -f "$new/config" user.name 'Sandbay agent'
    git config -f "$new/config" user.email agent@sandbay.invalid
  fi
  mv "$new" "$state/repositories/" || [ -d "$bare" ]
fi
`;

const receive = String.raw`
shared() { git --git-dir="$bare" -c core.hooksPath=/dev/null -c core.filesRefLockTimeout=10000 "$@"; }
if [ -n "$bundle" ]; then
  shared bundle unbundle "$bundle" >/dev/null
  [ $# -eq 0 ] || printf '%s\n' "$@" >>"$bare/shallow"
  shared update-ref "refs/sandbay/v1/commits/$base" "$base"
fi
`;

// "opening" lets the next open finish one that was cut short. "created" lets close remove the directory.
const claimDirectory = String.raw`
if [ "$(cat "$session/opening" 2>/dev/null)" != "$directory" ] ||
  [ "$(cat "$directory/.git" 2>/dev/null)" != "gitdir: $admin" ]; then
  if has_entries "$directory" || [ -f "$directory" ]; then exit ${exits.occupied}; fi
  rm -rf "$session"
  mkdir -p "$session"
  printf '%s\n' "$directory" >"$session/opening"
  [ -d "$directory" ] || { mkdir -p "$directory"; : >"$session/created"; }
  (set -C; printf 'gitdir: %s\n' "$admin" >"$directory/.git") || exit ${exits.occupied}
fi
`;

// The worktree is laid out as gitrepository-layout(5) describes. "git worktree add" fails when it meets
// another that is half made, and would check the files out under whatever settings an agent left.
const addWorktree = String.raw`
rm -rf "$private"
[ ! -d "$admin" ] || mv "$admin" "$scratch/old"
git init -q --bare --template= --object-format="$format" "$private"
echo "../../../../repositories/$repository.git/objects" >"$private/objects/info/alternates"
(cd "$directory" && git --git-dir="$private" --work-tree=. read-tree --reset -u "$base")
shared update-ref --create-reflog "refs/heads/session/$name" "$base"
new=$scratch/worktree
mkdir "$new"
echo "ref: refs/heads/session/$name" >"$new/HEAD"
echo ../.. >"$new/commondir"
printf '%s/.git\n' "$(cd "$directory" && pwd -P)" >"$new/gitdir"
cp -p "$private/index" "$new/index"
if [ -n "$committer" ]; then
  git config -f "$new/config.worktree" user.name "$committer"
  git config -f "$new/config.worktree" user.email "$email"
fi
mkdir -p "$bare/worktrees"
mv "$new" "$admin"
`;

/** Makes the checkout, unless another caller just has, and prints the record that stands. */
export const create: string = String.raw`
record=$1 format=$2 bundle=$3 committer=$4 email=$5
shift 5
# Away from any repository that the root is in.
cd /
identity=$(git config user.name && git config user.email) || identity=
isolate
mkdir -p "$scratch"
lock_session
if ! is_recorded || ! has_entries "$(cat "$session/directory")"; then
  ${makeBare}${receive}${claimDirectory}${addWorktree}
  cp "$session/opening" "$session/directory"
  : >"$private/base-$base"
  printf '%s\n' "$record" >"$scratch/session.json"
  mv "$scratch/session.json" "$session/"
  rm "$session/opening"
fi
cat "$session/session.json"
`;
