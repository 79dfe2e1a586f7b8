import { exits } from './prelude.ts';
import { snapshot } from './snapshot.ts';

/** Writes the patch to the file `$1`, and prints the tree that it leads to. */
export const writePatch: string = `
require_checkout
${snapshot}
patch >"$1"
echo "$tree"
`;

/** Writes the status and path of each changed file to the file `$1`. */
export const writeFileList: string = `
require_checkout
${snapshot}
git diff-tree -r -M -z --name-status "$base" "$tree" >"$1"
`;

/** Notes that the patch to the tree `$1` has reached the caller. */
export const markRead: string = `
[ -d "$private" ] || exit 0
echo "$1" >"$scratch"
mv -f "$scratch" "$private/read"
`;

/** Prints `unread` if there are changes, and they are not those last read. */
export const checkUnread: string = `
require_checkout
${snapshot}
[ "$tree" = "$(git rev-parse "$base^{tree}")" ] || [ "$tree" = "$(cat "$private/read" 2>/dev/null)" ] || echo unread
`;

/** Records the file `$1` as local, below the directories that follow, under the path that git will see it by. */
export const recordLocalFile: string = String.raw`
require_checkout
cd -P "$directory"
top=$PWD
enter() {
  [ -d "./$1" ] || mkdir -p "./$1"
  cd -P "./$1"
  case $PWD/ in "$top"/*) ;; *) exit ${exits.outside} ;; esac
}
file=$1
shift
for part do enter "$part"; done
[ ! -d "./$file" ] || exit ${exits.isDirectory}
path=$PWD/$file
printf '%s\0' "${'$'}{path#"$top"/}" >>"$private/local"
# A write would follow a link, and change a file that is not local.
[ ! -L "./$file" ] || rm "./$file"
`;

/** Saves the last patch, and removes the checkout. A directory that was there before is left, empty. */
export const close: string = `
[ -d "$session" ] || exit 0
lock_session
is_recorded && is_this_checkout || exit 0
if has_entries "$directory"; then
  ${snapshot}
  patch >"$scratch/patch"
  if [ -s "$scratch/patch" ]; then
    mkdir -p "$state/closed"
    mv "$scratch/patch" "$state/closed/$name.$base.$tree.patch"
  fi
  # Some tools make their directories read-only.
  empty() { find . ! -name . -prune -exec rm -rf {} +; }
  empty 2>/dev/null || { find . -type d -exec chmod u+rwx {} ';'; empty; }
  cd /
fi
[ ! -f "$session/created" ] || [ ! -d "$directory" ] || rmdir "$directory"
# Moved first, since git fails when it meets half a worktree.
mkdir -p "$scratch"
[ ! -d "$admin" ] || mv "$admin" "$scratch/worktree"
mv "$session" "$scratch/session"
`;
