import Type from 'typebox';
import type { ErrorCode } from '../errors.ts';
import { field, named, optional, shape } from '../schema.ts';
import { Count, Path } from '../values.ts';

const Uint64 = Type.String({ pattern: '^[0-9]{1,20}$', expected: 'a whole number in decimal' });

const FileType = named(
  'FileType',
  'The kind of a directory entry.',
  Type.Enum(['file', 'directory', 'symlink', 'fifo', 'socket', 'blockDevice', 'characterDevice']),
);

export const FileStat = named(
  'FileStat',
  'What the file system records of a path.',
  shape({
    type: field(FileType, 'Its kind.'),
    size: field(Count, 'Its length in bytes.'),
    mode: field(Count, 'Its permission and type bits.'),
    uid: field(Count, 'Its owner.'),
    gid: field(Count, 'Its group.'),
    atimeMs: field(Type.Number(), 'When it was last read, in milliseconds since 1970.'),
    mtimeMs: field(Type.Number(), 'When its content last changed.'),
    birthtimeMs: optional(Type.Number(), 'When it was created, where the system tells.'),
    device: field(Uint64, 'The device that holds it, in decimal, since 64 bits do not fit a number.'),
    inode: field(Uint64, 'Its number on that device, in decimal.'),
    specialDevice: field(Uint64, 'The device that it stands for, in decimal. `0` for other kinds.'),
    links: field(Count, 'How many names it has.'),
    blockSize: field(Count, 'The best size for one read or write, in bytes.'),
    blocks: field(Count, 'The space that it takes, in blocks of 512 bytes.'),
  }),
);

export const DirectoryEntry = named(
  'DirectoryEntry',
  'One entry of a directory.',
  shape({
    name: field(Type.String(), 'Its name, or its path below the listed directory.'),
    type: field(FileType, 'Its kind. Links are not followed.'),
  }),
);

export const WatchEvent = named(
  'WatchEvent',
  'A change under a watched path.',
  shape({
    type: field(Type.Enum(['create', 'update', 'remove']), 'What happened.'),
    path: field(Type.String(), 'The absolute path that it happened to.'),
  }),
);

export const path = field(Path, 'A path in the sandbox, absolute or relative to `root`.');
export const lookup: ErrorCode[] = ['NotFound', 'NotDirectory', 'PermissionDenied'];
