import Type from 'typebox';
import { ByteStream, Bytes, Content, field, type Operation, type Operations, optional, streamOf } from '../schema.ts';
import { Count, Mode, Path, Text } from '../values.ts';
import { DirectoryEntry, FileStat, lookup, path, WatchEvent } from './file-values.ts';
import { readLines } from './lines.ts';

const range = {
  path,
  offset: optional(Count, 'The first byte to read. Default: 0.'),
  length: optional(Count, 'The most bytes to read. Default: to the end.'),
};

export const readFile: Operation = {
  description: 'Reads a file, or a range of it, into memory.',
  kind: 'call',
  input: range,
  output: Bytes,
  errors: [...lookup, 'IsDirectory'],
};

export const writeFile: Operation = {
  description: 'Writes a file. By default the old content stays until the new is complete.',
  kind: 'call',
  input: {
    path,
    content: field(Content, 'What to write.'),
    strategy: optional(
      Type.Enum(['replace', 'inPlace', 'append', 'create']),
      '`replace` (the default) swaps the file atomically, keeping its mode and any symlink to it. `inPlace` writes into the existing file, `append` adds to its end, and `create` fails if the path exists.',
    ),
    offset: optional(Count, 'With `inPlace`: where to write, keeping the rest of the file.'),
    expected: optional(
      Type.String({ pattern: '^([0-9a-f]{64}|missing)$', expected: 'a SHA-256 in lower-case hex, or "missing"' }),
      'With `replace`: write only if the file’s content has this SHA-256, in hex, or with `missing` if there is no file. Otherwise, or if another such write is in the way, the result is `AlreadyExists`: read the file and try again.',
    ),
    mode: optional(Mode, 'The permissions of a file that this call creates, before the umask.'),
    parents: optional(Type.Boolean(), 'Create missing parent directories. Default: true.'),
  },
  errors: [...lookup, 'IsDirectory', 'AlreadyExists'],
};

/** Operations that a machine carries out exactly as users call them. */
export const fileOperations: Operations = {
  readFile,
  readStream: {
    description: 'Reads a file of any size, or a range of it, as fast as the stream is consumed.',
    kind: 'stream',
    input: range,
    output: ByteStream,
    errors: [...lookup, 'IsDirectory'],
  },
  readLines,
  writeFile,
  stat: {
    description: 'Describes a path.',
    kind: 'call',
    input: { path, follow: optional(Type.Boolean(), 'Describe what a symlink points to. Default: true.') },
    output: FileStat,
    errors: lookup,
  },
  checkAccess: {
    description: 'Succeeds if a path exists and the sandbox’s user may use it in the given ways. It follows links.',
    kind: 'call',
    input: {
      path,
      read: optional(Type.Boolean(), 'It must be readable. Default: false.'),
      write: optional(Type.Boolean(), 'It must be writable. Default: false.'),
    },
    errors: lookup,
  },
  listDirectory: {
    description: 'Lists a directory, sorted by name.',
    kind: 'call',
    input: {
      path,
      recursive: optional(Type.Boolean(), 'List its subdirectories too. Default: false.'),
      follow: optional(
        Type.Boolean(),
        'With `recursive`: enter links to directories, except one that leads back to a directory being listed. Default: false.',
      ),
    },
    output: Type.Array(DirectoryEntry),
    errors: lookup,
  },
  makeDirectory: {
    description: 'Creates a directory.',
    kind: 'call',
    input: {
      path,
      recursive: optional(Type.Boolean(), 'Create its parents too, and accept that it exists. Default: false.'),
      mode: optional(Mode, 'Its permissions, before the umask.'),
    },
    errors: [...lookup, 'AlreadyExists'],
  },
  makeTemporary: {
    description: 'Creates a private directory with a new name, and gives its absolute path. The caller removes it.',
    kind: 'call',
    input: {
      directory: optional(Path, 'Where to create it. Default: the sandbox’s `TMPDIR`.'),
      prefix: optional(Text, 'The start of its name.'),
      file: optional(Type.Boolean(), 'Create an empty file in it, and give that file’s path. Default: false.'),
      suffix: optional(Text, 'With `file`: the end of the file’s name.'),
    },
    output: Type.String(),
    errors: lookup,
  },
  copy: {
    description: 'Copies a file or a tree within the sandbox, with its permissions.',
    kind: 'call',
    input: {
      from: field(Path, 'What to copy.'),
      to: field(Path, 'The path of the copy.'),
      recursive: optional(
        Type.Boolean(),
        'Allow a directory, merge it into one that exists, create missing parents, and copy links as links. Default: false.',
      ),
      overwrite: optional(Type.Boolean(), 'Replace files that exist. Otherwise they are skipped. Default: true.'),
      preserveTimestamps: optional(Type.Boolean(), 'Give copied files the times of their originals. Default: false.'),
    },
    errors: [...lookup, 'IsDirectory', 'AlreadyExists'],
  },
  remove: {
    description: 'Removes a file, a link or a directory. It never follows a link.',
    kind: 'call',
    input: {
      path,
      recursive: optional(Type.Boolean(), 'Allow a directory, and remove all that it holds. Default: false.'),
      emptyDirectory: optional(Type.Boolean(), 'Allow a directory that holds nothing. Default: false.'),
      force: optional(Type.Boolean(), 'Accept that the path is missing. Default: false.'),
    },
    errors: [...lookup, 'IsDirectory', 'NotEmpty'],
  },
  rename: {
    description: 'Moves a path within one file system, replacing a file at the destination.',
    kind: 'call',
    input: { from: field(Path, 'The path to move.'), to: field(Path, 'Its new path.') },
    errors: [...lookup, 'IsDirectory', 'NotEmpty', 'AlreadyExists'],
  },
  symlink: {
    description: 'Creates a symbolic link.',
    kind: 'call',
    input: { path, target: field(Path, 'What the link points to, stored as given.') },
    errors: [...lookup, 'AlreadyExists'],
  },
  hardLink: {
    description: 'Gives a file a second name.',
    kind: 'call',
    input: { path, target: field(Path, 'The existing file.') },
    errors: [...lookup, 'AlreadyExists'],
  },
  readLink: {
    description: 'Reads what a symbolic link points to.',
    kind: 'call',
    input: { path },
    output: Type.String(),
    errors: lookup,
  },
  realpath: {
    description: 'Resolves every link in a path.',
    kind: 'call',
    input: { path },
    output: Type.String(),
    errors: lookup,
  },
  setAttributes: {
    description: 'Changes the size, permissions, owner or times of a path. What is left out stays.',
    kind: 'call',
    input: {
      path,
      size: optional(Count, 'Its length in bytes. A file is cut, or filled with zeros.'),
      mode: optional(Mode, 'Its permissions.'),
      uid: optional(Count, 'Its owner.'),
      gid: optional(Count, 'Its group.'),
      atimeMs: optional(Type.Number(), 'When it was last read, in milliseconds since 1970.'),
      mtimeMs: optional(Type.Number(), 'When its content last changed.'),
    },
    errors: [...lookup, 'IsDirectory'],
  },
};

export const watch: Operation = {
  description: 'Reports changes to a file or a directory, from when it returns until the stream is cancelled.',
  kind: 'stream',
  capability: 'watch',
  input: { path, recursive: optional(Type.Boolean(), 'Watch subdirectories too. Default: false.') },
  output: streamOf(WatchEvent),
  errors: lookup,
};
