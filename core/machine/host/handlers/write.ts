import type { Stats } from 'node:fs';
import { access, constants, type FileHandle, lstat, open, readlink, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { flush, makeDirectoryDurably } from '../../../support/caller/durable.ts';
import { errnoOf, ignoring } from '../../../support/errors/convert.ts';
import type { WriteFileInput } from '../../../support/generated/types.ts';
import { under } from '../../../support/paths.ts';
import { checkStrategy } from '../../../support/streams/claims.ts';
import { forEachChunk } from '../../../support/streams/content.ts';
import { swap } from './swap.ts';

const { O_APPEND, O_CREAT, O_EXCL, O_NONBLOCK, O_TRUNC, O_WRONLY } = constants;

async function openForWriting(
  path: string,
  flags: number,
  { mode, parents = true }: WriteFileInput,
): Promise<FileHandle> {
  // Without O_NONBLOCK, a FIFO would wait for a reader.
  const tryOpen = (): Promise<FileHandle> => open(path, flags | O_WRONLY | O_CREAT | O_NONBLOCK, mode);
  try {
    return await tryOpen();
  } catch (error) {
    if (!parents || errnoOf(error) !== 'ENOENT') throw error;
    await makeDirectoryDurably(dirname(path), 0o777);
    return tryOpen();
  }
}

export async function fill(file: FileHandle, { content, offset, signal }: Omit<WriteFileInput, 'path'>): Promise<void> {
  let position = offset ?? null;
  const write = async (chunk: Uint8Array): Promise<void> => {
    for (let at = 0; at < chunk.length; ) {
      const { bytesWritten } = await file.write(chunk, at, chunk.length - at, position);
      at += bytesWritten;
      if (position !== null) position += bytesWritten;
    }
  };
  await forEachChunk(content, write, signal);
}

async function writeDirectly(path: string, flags: number, request: WriteFileInput): Promise<void> {
  const file = await openForWriting(path, flags, request);
  await fill(file, request).finally(() => file.close());
}

/** Where a chain of links ends, even when nothing is there yet. */
async function finalTarget(path: string): Promise<string> {
  const stats = await lstat(path).catch(ignoring('ENOENT'));
  return stats?.isSymbolicLink() ? finalTarget(under(dirname(path), await readlink(path))) : path;
}

async function inherit(file: FileHandle, old: Stats): Promise<void> {
  // Only root may give a file away. The owner goes first, since changing it clears set-id bits.
  await file.chown(old.uid, old.gid).catch(ignoring('EPERM', 'EINVAL'));
  await file.chmod(old.mode & 0o7777);
}

async function replace(path: string, request: WriteFileInput): Promise<void> {
  // This also refuses a loop of links.
  const old = await stat(path).catch(ignoring('ENOENT'));
  // A device must not be swapped for a file, and a directory gives its own error.
  if ((old && !old.isFile()) || path.endsWith('/')) return writeDirectly(path, O_TRUNC, request);
  // A rename would succeed on a read-only file.
  if (old) await access(path, constants.W_OK);
  const target = await finalTarget(path);
  const temporary = `${dirname(target)}/.sandbay-${Math.random().toString(36).slice(2)}.tmp`;
  const file = await openForWriting(temporary, O_EXCL, old ? { ...request, mode: 0o600 } : request);
  try {
    await fill(file, request)
      .then(() => old && inherit(file, old))
      .then(() => file.sync().catch(ignoring('EINVAL', 'ENOTSUP')))
      .finally(() => file.close());
    await (request.expected ? swap(temporary, target, request.expected) : rename(temporary, target));
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  await flush(dirname(target));
}

export function writeFile(path: string, request: WriteFileInput): Promise<void> {
  const { strategy = 'replace', offset } = request;
  checkStrategy(request);
  if (strategy === 'replace') return replace(path, request);
  const flags = { inPlace: offset === undefined ? O_TRUNC : 0, append: O_APPEND, create: O_EXCL };
  return writeDirectly(path, flags[strategy], request);
}
