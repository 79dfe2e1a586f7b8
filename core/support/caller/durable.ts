import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { ignoring } from '../errors/convert.ts';

/** Makes a file's bytes, or the names in a directory, outlast a power cut. */
export async function flush(path: string): Promise<void> {
  // A directory that may be written but not read cannot be flushed.
  const handle = await open(path, 'r').catch(ignoring('EACCES'));
  // Some network file systems cannot flush a directory.
  await handle
    ?.sync()
    .catch(ignoring('EINVAL', 'ENOTSUP'))
    .finally(() => handle.close());
}

/** For a whole tree: flushes the file system that holds it, which is far quicker than file by file. */
export async function flushFileSystem(path: string): Promise<void> {
  const script = 'command -p sync -f -- "$1" 2>/dev/null || command -p sync';
  await promisify(execFile)('/bin/sh', ['-c', script, 'sandbay-flush', path], { env: {} });
}

/** Like `mkdir -p`, and what it made outlasts a power cut. */
export async function makeDirectoryDurably(path: string, mode = 0o700): Promise<void> {
  const first = await mkdir(resolve(path), { recursive: true, mode });
  if (first === undefined) return;
  for (let made = resolve(path); made.length >= first.length; made = dirname(made)) await flush(dirname(made));
}

/** Its name is not made from the file's, which may be as long as a name can be. */
export const draftBeside = (path: string): string => join(dirname(path), `.sandbay-${randomUUID()}.tmp`);

/** Makes or replaces a file. Nobody sees half of it, and once this returns it outlasts a power cut. */
export async function writeDurably(
  path: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
  mode = 0o600,
): Promise<void> {
  const temporary = draftBeside(path);
  try {
    await writeFile(temporary, content, { mode, flag: 'wx' });
    await flush(temporary);
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  await flush(dirname(path));
}
