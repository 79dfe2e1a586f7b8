import { ByteSize, type FileSystem, Option } from 'effect';
import type { DirectoryEntry, FileStat, FileType } from '../../../core/kit.ts';

/** What `FileSystem.make` needs, and the two members that it would build from a round trip a chunk. */
export type FileSystemMembers = Parameters<typeof FileSystem.make>[0] & Pick<FileSystem.FileSystem, 'stream' | 'sink'>;
export type OpenFile = FileSystem.File;

const types: Record<FileType, FileSystem.File.Type> = {
  file: 'File',
  directory: 'Directory',
  symlink: 'SymbolicLink',
  fifo: 'FIFO',
  socket: 'Socket',
  blockDevice: 'BlockDevice',
  characterDevice: 'CharacterDevice',
};

const toDate = (ms: number | undefined): Option.Option<Date> =>
  ms === undefined ? Option.none() : Option.some(new Date(ms));

export const toInfo = (stat: FileStat): FileSystem.File.Info => ({
  type: types[stat.type],
  mtime: toDate(stat.mtimeMs),
  atime: toDate(stat.atimeMs),
  birthtime: toDate(stat.birthtimeMs),
  dev: BigInt(stat.device),
  rdev: Option.some(BigInt(stat.specialDevice)),
  ino: Option.some(BigInt(stat.inode)),
  mode: stat.mode,
  nlink: Option.some(BigInt(stat.links)),
  uid: Option.some(stat.uid),
  gid: Option.some(stat.gid),
  size: ByteSize.bytes(BigInt(stat.size)),
  blksize: Option.some(ByteSize.bytes(BigInt(stat.blockSize))),
  blocks: Option.some(BigInt(stat.blocks)),
});

export const toNames = (entries: readonly DirectoryEntry[]): string[] => entries.map(({ name }) => name);

export const toEntries = (entries: readonly DirectoryEntry[]): FileSystem.DirectoryEntry[] =>
  entries.map(({ name, type }) => ({ name, type: types[type] }));

/** Programs pass the `mode` of a `stat`, whose type bits the system ignores. */
export const toPermissions = (mode: number | undefined): number | undefined =>
  mode === undefined ? mode : mode % 0o10000;

/** -1 keeps the owner. */
export const toOwner = (id: number): number | undefined => (id === -1 ? undefined : id);

/** A number counts seconds. */
export const toEpochMs = (time: Date | number): number => (typeof time === 'number' ? time * 1000 : time.getTime());

export const toLength = (length = 0): number => Math.max(length, 0);
export const toPosition = (position: bigint | undefined): number | undefined =>
  position === undefined ? position : Number(position);
export const fromBigInt = (value: bigint): number => Number(value);
export const toBigInt = (value: number): bigint => BigInt(value);
export const isSet = (flag: boolean | undefined): boolean => flag === true;
export const noneIfEmpty = (bytes: Uint8Array): Option.Option<Uint8Array> =>
  bytes.length === 0 ? Option.none() : Option.some(bytes);
