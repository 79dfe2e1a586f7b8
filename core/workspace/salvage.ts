import { posix } from 'node:path';
import { ok } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import type { Sandbox } from '../support/generated/types.ts';
import { own } from '../support/own-command.ts';
import script from './salvage.sh.ts';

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
