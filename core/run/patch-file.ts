import { randomUUID } from 'node:crypto';
import { access, constants, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { flush } from '../caller/durable.ts';
import { ignoring } from '../errors/convert.ts';
import { attempt, type Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';

/** Resolves only once every byte has been written. */
export type PatchWriter = (patch: AsyncIterable<Uint8Array>) => Fallible<void>;

/** Checks now that a patch can be saved at the path, and gives what saves it atomically. */
export function patchFile(path: string): Fallible<PatchWriter> {
  const action = `write the patch to ${path}`;
  return attempt(async (): Promise<PatchWriter> => {
    const existing = await stat(path).catch(ignoring('ENOENT'));
    if (existing?.isDirectory() || path.endsWith('/')) {
      throw new SandboxError('IsDirectory', `Cannot ${action}: it is a directory. Name a file.`);
    }
    if (existing) await access(path, constants.W_OK);
    // A device or a pipe cannot be replaced.
    if (existing && !existing.isFile()) return (patch) => attempt(() => writeFile(path, patch), action);

    const target = existing ? await realpath(path) : path;
    const temporary = join(dirname(target), `.sandbay-${randomUUID()}`);
    await writeFile(temporary, '', { flag: 'wx' });
    await rm(temporary);
    return (patch) =>
      attempt(async () => {
        try {
          await writeFile(temporary, patch, { flag: 'wx', mode: existing?.mode, flush: true });
          await rename(temporary, target);
          await flush(dirname(target));
        } finally {
          await rm(temporary, { force: true });
        }
      }, action);
  }, action);
}
