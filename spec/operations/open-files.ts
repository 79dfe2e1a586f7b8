import Type from 'typebox';
import { Bytes, field, type Handle, handle, type Operation, type Operations, optional } from '../schema.ts';
import { Count, Mode } from '../values.ts';
import { FileStat, lookup, path } from './file-values.ts';

export const openFile: Operation = {
  description: 'Opens a file, which then stays readable and writable even if it is moved or removed.',
  kind: 'resource',
  capability: 'openFiles',
  input: {
    path,
    flag: optional(
      Type.Enum(['r', 'r+', 'w', 'wx', 'w+', 'wx+', 'a', 'ax', 'a+', 'ax+']),
      'As for `fopen`: `r` (the default) reads, `w` creates or empties, `a` creates or appends, `+` both reads and writes, and `x` fails if the path exists.',
    ),
    mode: optional(Mode, 'The permissions of a file that this call creates, before the umask.'),
    follow: optional(Type.Boolean(), 'Allow the path to be a symlink. Default: true.'),
  },
  output: handle('SandboxFile'),
  errors: [...lookup, 'IsDirectory', 'AlreadyExists'],
};

const read: Operation = {
  description: 'Reads from the position, and moves it. At the end of the file it gives no bytes.',
  kind: 'call',
  input: {
    length: field(Count, 'The most bytes to read.'),
    offset: optional(Count, 'Read from here instead, and leave the position.'),
  },
  output: Bytes,
  errors: ['IsDirectory'],
};
const write: Operation = {
  description: 'Writes at the position, and moves it. With an `a` flag it writes at the end, and the position stays.',
  kind: 'call',
  input: { content: field(Bytes, 'What to write. All of it is written.') },
};
const truncate: Operation = {
  description: 'Cuts the file or fills it with zeros. Without an `a` flag, a position past the new end moves to it.',
  kind: 'call',
  input: { size: field(Count, 'Its new length in bytes.') },
};
const stat: Operation = { description: 'Describes the file.', kind: 'call', input: {}, output: FileStat };
const sync: Operation = { description: 'Waits until what was written is on the disk.', kind: 'call', input: {} };
const close: Operation = { description: 'Closes the file. It can be repeated.', kind: 'call', input: {} };
const seek: Operation = {
  description: 'Moves the position, and gives the new one.',
  kind: 'call',
  input: {
    offset: field(Type.Integer(), 'How many bytes to move.'),
    from: optional(Type.Enum(['start', 'current']), 'Where to count from. Default: `start`.'),
  },
  output: Count,
};

export const sandboxFile: Handle = {
  name: 'SandboxFile',
  prefix: 'File',
  description: 'An open file with a position. It closes at the latest with the sandbox’s handle that opened it.',
  properties: {},
  dispose: 'Closes it.',
  operations: { read, write, seek, truncate, stat, sync, close },
};

const onDescriptor = (operation: Operation, more: Operation['input'] = {}): Operation => ({
  ...operation,
  input: { descriptor: field(Count, 'What `openDescriptor` gave.'), ...operation.input, ...more },
});

/** The machine keeps no position: the caller's side does, so that `seek` costs no round trip. */
export const descriptorOperations: Operations = {
  openDescriptor: { ...openFile, output: Count },
  readDescriptor: onDescriptor({ ...read, description: 'Reads a range.' }, { offset: field(Count, 'Where to read.') }),
  writeDescriptor: onDescriptor(
    { ...write, description: 'Writes all of `content`.' },
    { offset: optional(Count, 'Where to write. Left out for a file that appends.') },
  ),
  truncateDescriptor: onDescriptor({ ...truncate, description: 'Cuts the file or fills it with zeros.' }),
  statDescriptor: onDescriptor(stat),
  syncDescriptor: onDescriptor(sync),
  closeDescriptor: onDescriptor(close),
};
