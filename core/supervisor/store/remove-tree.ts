import { execFile } from 'node:child_process';
import { chmod, readdir } from 'node:fs/promises';
import { promisify } from 'node:util';
import { errnoOf, ignore, ignoring } from '../../support/errors/convert.ts';
import { removeAll } from '../../support/remove-all.ts';
import { holdsMany } from './holds-many.ts';

/** Tools such as Go leave directories that their owner may not write to. Links are not followed. */
async function unlock(directory: Buffer): Promise<void> {
  // Another caller may be removing it too.
  const passOver = ignoring('ENOENT', 'ENAMETOOLONG');
  await chmod(directory, 0o700).catch(passOver);
  // As bytes, since a name need not be UTF-8.
  for (const entry of (await readdir(directory, { withFileTypes: true, encoding: 'buffer' }).catch(passOver)) ?? []) {
    if (entry.isDirectory()) await unlock(Buffer.concat([directory, Buffer.from('/'), entry.name]));
  }
}

/** Node names each file by its whole path, so only `rm` can remove what lies deeper than a path can be long. */
const runRm = (directory: string): Promise<unknown> =>
  promisify(execFile)('/bin/sh', ['-c', 'command -p rm -rf -- "$1"', 'sandbay-remove', directory], { env: {} });

export async function removeTree(directory: string): Promise<void> {
  // `rm` is quicker at a large tree. What it leaves is tried again here, where an error has a code.
  if (holdsMany([directory])) await runRm(directory).catch(ignore);
  const remove = (): Promise<void> => removeAll(directory);
  await remove()
    .catch(() => unlock(Buffer.from(directory)).then(remove))
    .catch((error) => (errnoOf(error) === 'ENAMETOOLONG' ? runRm(directory) : Promise.reject(error)));
}
