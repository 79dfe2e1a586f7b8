import type { BigIntStats, Dirent } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { limits } from '../../../../spec/limits.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { DirectoryEntry, FileStat, FileType, ListDirectoryInput } from '../../../support/generated/types.ts';

function typeOf(entry: BigIntStats | Dirent): FileType {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'directory';
  if (entry.isSymbolicLink()) return 'symlink';
  if (entry.isFIFO()) return 'fifo';
  if (entry.isSocket()) return 'socket';
  return entry.isBlockDevice() ? 'blockDevice' : 'characterDevice';
}

// Whole microseconds fit a number, so no time is rounded up into the next millisecond.
const milliseconds = (nanoseconds: bigint): number => Number(nanoseconds / 1000n) / 1000;
// Node reads these as signed.
const unsigned = (value: bigint): string => String(BigInt.asUintN(64, value));

export const describe = (stats: BigIntStats): FileStat => ({
  type: typeOf(stats),
  size: Number(stats.size),
  mode: Number(stats.mode),
  uid: Number(stats.uid),
  gid: Number(stats.gid),
  atimeMs: milliseconds(stats.atimeNs),
  mtimeMs: milliseconds(stats.mtimeNs),
  birthtimeMs: stats.birthtimeNs === 0n ? undefined : milliseconds(stats.birthtimeNs),
  device: unsigned(stats.dev),
  inode: unsigned(stats.ino),
  specialDevice: unsigned(stats.rdev),
  links: Number(stats.nlink),
  blockSize: Number(stats.blksize),
  blocks: Number(stats.blocks),
});

/** Nothing for what is not a directory, such as a dangling link. */
async function directoryIdentity(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats?.isDirectory() ? `${stats.dev}:${stats.ino}` : undefined;
}

export async function list(top: string, { recursive, follow, signal }: ListDirectoryInput): Promise<DirectoryEntry[]> {
  const entries: DirectoryEntry[] = [];
  let bytes = 0;

  async function visit(prefix: string, ancestors: (string | undefined)[]): Promise<void> {
    signal?.throwIfAborted();
    for (const found of await readdir(`${top}/${prefix}`, { withFileTypes: true })) {
      const entry = { name: prefix + found.name, type: typeOf(found) };
      entries.push(entry);
      bytes += Buffer.byteLength(JSON.stringify(entry)) + 1;
      if (bytes > limits.frameBytes) {
        const message = `Cannot list ${top}: the answer is over ${limits.frameBytes} bytes. List a part of it.`;
        throw new SandboxError('LimitExceeded', message);
      }
      if (!recursive || !(found.isDirectory() || (follow && found.isSymbolicLink()))) continue;
      const identity = await directoryIdentity(`${top}/${entry.name}`);
      if (identity && !ancestors.includes(identity)) await visit(`${entry.name}/`, [...ancestors, identity]);
    }
  }

  await visit('', recursive ? [await directoryIdentity(top)] : []);
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}
