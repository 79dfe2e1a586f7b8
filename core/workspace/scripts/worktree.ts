import { checkOutSubmodules } from './submodules.ts';

// The worktree is laid out as gitrepository-layout(5) describes. "git worktree add" fails when it meets
// another that is half made, and would check the files out under whatever settings an agent left.
export const addWorktree: string = String.raw`
add_worktree() {
  new=$private/new/$name branch=refs/heads/session/$name format=sha1
  [ ${'$'}{#base} -eq 40 ] || format=sha256
  mkdir -p "$directory" "$new" "$bare/worktrees"
  [ $n -eq 0 ] || printf 'gitdir: %s\n' "$admin" >"$directory/.git"
  retire_worktree
  git init -q --bare --template= --object-format=$format "$private"
  printf '%s\n' "$bare/objects" >"$private/objects/info/alternates"
  cd -P "$directory"
  git --git-dir="$private" --work-tree=. -c checkout.workers=0 read-tree --reset $with_files "$base"
  # Only an open that was killed can have left this lock.
  [ ! -e "$bare/$branch.lock" ] || rm -f "$bare/$branch.lock"
  git --git-dir="$bare" -c core.hooksPath=/dev/null update-ref --create-reflog "$branch" "$base"
  echo "ref: $branch" >"$new/HEAD"
  echo ../.. >"$new/commondir"
  printf '%s/.git\n' "$PWD" >"$new/gitdir"
  cp -p "$private/index" "$new/index"
  # Out of the checkout, whose pointer leads nowhere yet.
  cd /
  ${checkOutSubmodules}
  if [ -n "$committer" ]; then
    git config -f "$new/config.worktree" user.name "$committer"
    git config -f "$new/config.worktree" user.email "$email"
  fi
  mv "$new" "$admin"
}
`;
