import Type from 'typebox';
import { gated } from './approvals.ts';
import { readFile, writeFile } from './operations/files.ts';
import { exec, spawn } from './operations/processes.ts';
import { Bytes, Content, field, type Handle, handle, named, type Operations, optional, shape } from './schema.ts';
import { publish, remote } from './sources.ts';
import { Id, Line, Name, Path } from './values.ts';

export const sessionId = field(Name, 'Names the session. Any text will do.');

const ChangedFile = named(
  'ChangedFile',
  'A file that differs.',
  shape({
    repository: field(Type.String(), 'The `name` of its repository.'),
    path: field(Type.String(), 'Its path, relative to the checkout that was asked.'),
    status: field(Type.Enum(['added', 'modified', 'deleted', 'renamed']), 'What happened to it.'),
    previousPath: optional(Type.String(), 'Where a renamed file was.'),
  }),
);

const Restored = named(
  'Restored',
  'What `restore` did.',
  shape({
    undo: field(Type.String(), 'A checkpoint of the files as they were just before.'),
    skipped: field(Type.Array(Type.String()), 'Files left out because an ignored or local file is in their way.'),
  }),
);

const Move = named(
  'Move',
  'A repository whose base has moved.',
  shape({
    repository: field(Type.String(), 'Its `name`.'),
    from: field(Type.String(), 'The base that it had.'),
    to: field(Type.String(), 'The base that it has.'),
  }),
);

const Updated = named(
  'Updated',
  'What `update` did. Paths are relative to the checkout that was asked.',
  shape({
    moved: field(Type.Array(Move), 'Empty if there was nothing new, or if earlier conflicts still have their markers.'),
    changed: field(Type.Array(Type.String()), 'The files that differ between the old base and the new.'),
    conflicts: field(Type.Array(Type.String()), 'The files that did not merge. Edit them, as after `git merge`.'),
  }),
);

const place = {
  directory: field(Type.String(), 'Its absolute path in the sandbox.'),
  branch: field(Type.String(), 'The branch that it started on.'),
};

const since = optional(Id, 'A checkpoint to compare with, in place of `base`.');

const cwd = optional(Path, 'Where it starts, absolute or relative to the checkout.');
const path = field(Path, 'The file, absolute or relative to the checkout.');

const onFiles: Operations = {
  exec: gated({
    ...exec,
    description: 'Runs a command as the sandbox’s `exec` does, in the checkout.',
    input: { ...exec.input, cwd },
  }),
  spawn: gated({
    ...spawn,
    description: 'Starts a command as the sandbox’s `spawn` does, in the checkout.',
    input: { ...spawn.input, cwd },
  }),
  readFile: {
    ...readFile,
    description: 'Reads a file as the sandbox’s `readFile` does.',
    input: { ...readFile.input, path },
  },
  writeFile: {
    ...writeFile,
    description: 'Writes a file as the sandbox’s `writeFile` does. Unlike a local file, it goes into the patch.',
    input: { ...writeFile.input, path },
  },
  changes: {
    description: 'Gives the patch from `base` to the files as they stand, for `git apply`. It is empty if none differ.',
    kind: 'call',
    input: { since },
    output: Bytes,
    errors: ['NotFound', 'WorkspaceFailed', 'CheckoutLost'],
  },
  changedFiles: {
    description: 'Lists the files in that patch. This does not count as reading the changes.',
    kind: 'call',
    input: { since },
    output: Type.Array(ChangedFile),
    errors: ['NotFound', 'WorkspaceFailed', 'CheckoutLost'],
  },
  writeLocalFile: {
    description: 'Writes a file whose path stays out of every patch, whether or not the repository tracks it.',
    kind: 'call',
    input: {
      path: field(Path, 'A path inside the checkout, absolute or relative to it.'),
      content: field(Content, 'What to write.'),
    },
    errors: ['IsDirectory', 'PermissionDenied', 'WorkspaceFailed', 'CheckoutLost'],
  },
  update: {
    description: 'Moves `base` to the commit that the source has now, and carries the agent’s work along.',
    kind: 'call',
    input: {
      branch: optional(Line, 'A published branch to move to instead, such as one that a reviewer has added to.'),
      remote: remote,
    },
    output: Updated,
    errors: ['NotFound', 'Authentication', 'WorkspaceFailed', 'CheckoutLost'],
  },
  publish,
};

export const checkout: Handle = {
  name: 'Checkout',
  prefix: 'Checkout',
  description: 'One session’s files in a sandbox.',
  properties: {
    sessionId,
    ...place,
    base: field(Type.String(), 'The commit that it, or its first repository, stands on. Only `update` moves it.'),
    repositories: field(Type.Array(handle('RepositoryCheckout')), 'Each of its repositories.'),
  },
  operations: {
    ...onFiles,
    repository: {
      description: 'Finds one of `repositories`.',
      kind: 'call',
      input: { name: field(Name, 'Its `name`.') },
      output: handle('RepositoryCheckout'),
      errors: ['NotFound'],
    },
    checkpoint: {
      description: 'Saves the files that a patch covers, and gives an id that lasts until the session is closed.',
      kind: 'call',
      input: {},
      output: Type.String(),
      errors: ['WorkspaceFailed', 'CheckoutLost'],
    },
    restore: {
      description: 'Puts the files back as they were at a checkpoint. Ignored and local files are left alone.',
      kind: 'call',
      input: { checkpoint: optional(Id, 'What to go back to. Default: `base`.') },
      output: Restored,
      errors: ['NotFound', 'WorkspaceFailed', 'CheckoutLost'],
    },
    suspend: {
      description:
        'Keeps the checkout for a later `open`. This handle can then no longer run commands or change files.',
      kind: 'call',
      input: {},
    },
    close: {
      description: 'Removes the checkout, and keeps its last patch for the workspace’s `recover`. It can be repeated.',
      kind: 'call',
      input: {},
      errors: ['WorkspaceFailed'],
    },
  },
};

export const repositoryCheckout: Handle = {
  name: 'RepositoryCheckout',
  prefix: 'RepositoryCheckout',
  description: 'One repository of a session. Paths and patches are relative to it.',
  properties: {
    name: field(Type.String(), 'Its key in `repositories`, or `.` for a workspace’s `source`.'),
    ...place,
    base: field(Type.String(), 'The commit that it stands on. Only `update` moves it.'),
  },
  operations: onFiles,
};
