import { posix } from 'node:path';
import { ok } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import type { Sandbox } from '../support/generated/types.ts';
import { own } from '../support/own-command.ts';

/*
 * Prints what the rest of a session's directory says of it, each field ended by \037: the instance, the directory,
 * and then for each repository its name, bare copy, base and, in format 1, its `.git`.
 */
const script = String.raw`set -eu
cd "$1"
name=${'$'}{1##*/}
set -- *.id
printf '%s\037' "${'$'}{1%.id}" "$(cat directory.path)"
for private in *; do
  [ -f "$private/objects/info/alternates" ] || continue
  bare=$(cat "$private/objects/info/alternates")
  bare=${'$'}{bare%/objects} pointer=
  if [ -f "$private/start" ]; then read -r base _ <"$private/start"
  else
    pointer=$(cat "$bare/worktrees/$name/gitdir")
    # With submodules, HEAD is a commit of Sandbay's own. The branch was put at the base by an entry with no message.
    if [ -f "$private/flat" ]; then base=$(awk '!/\t./ { id = $2 } END { print id }' "$bare/logs/refs/heads/session/$name")
    else read -r base <"$private/HEAD"; fi
  fi
  printf '%s\037' "$private" "$bare" "$base" "$pointer"
done`;

function recordFrom(sessionId: string, printed: string): string {
  const [instance, directory = '', ...fields] = printed.split('\x1f').slice(0, -1);
  const repositories = [];
  let format = 2;
  while (fields.length > 0) {
    const [name, bare, base, pointer] = fields.splice(0, 4);
    if (pointer) format = 1;
    repositories.push({
      name,
      bare,
      base,
      path: (pointer && posix.relative(directory, posix.dirname(pointer))) || '.',
    });
  }
  // Nothing else says where each of several repositories is.
  return format === 2 && repositories.length > 1
    ? ''
    : JSON.stringify({ format, sessionId, instance, directory, repositories });
}

/** Works the record of the open session in a directory out again. It is empty if that cannot be done. */
export const salvage = (sandbox: Sandbox, directory: string, sessionId: string): Fallible<string> =>
  sandbox
    .exec(own({ argv: ['sh', '-c', script, 'sandbay', directory] }))
    .andThen(({ exitCode, stdout }) => ok(exitCode === 0 ? recordFrom(sessionId, stdout) : ''));
