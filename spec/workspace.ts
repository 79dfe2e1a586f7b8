import Type from 'typebox';
import { exec } from './operations/processes.ts';
import { Bytes, type Constructor, Content, field, type Handle, handle, named, optional, shape } from './schema.ts';
import { publish } from './sources.ts';
import { Id, Name, Path } from './values.ts';

const Line = Type.String({ pattern: '^[^\\0\\r\\n]+$', expected: 'one non-empty line of text' });
const CommitId = Type.String({ pattern: '^([0-9a-f]{40}|[0-9a-f]{64})$', expected: 'a full commit id' });

const Committer = named(
  'Committer',
  'Who the agent’s commits are from.',
  shape({ name: field(Line, 'Their name.'), email: field(Line, 'Their address.') }),
);

const WorkspaceSource = named(
  'WorkspaceSource',
  'Where a workspace’s code comes from. Only a function such as `hostRepository` makes one.',
  shape({ kind: field(Type.String(), 'The function that made it.') }),
);

const ChangedFile = named(
  'ChangedFile',
  'A file that differs from `base`.',
  shape({
    path: field(Type.String(), 'Its path, relative to the checkout.'),
    status: field(Type.Enum(['added', 'modified', 'deleted', 'renamed']), 'What happened to it.'),
    previousPath: optional(Type.String(), 'Where a renamed file was.'),
  }),
);

export const workspaceConstructors: Record<string, Constructor> = {
  createWorkspace: {
    description: 'Describes the code that sessions work on.',
    options: named(
      'WorkspaceOptions',
      'The options of `createWorkspace`.',
      shape({
        source: field(WorkspaceSource, 'Where the code comes from.'),
        committer: optional(Committer, 'Default: the identity that git has in the sandbox, or else `Sandbay agent`.'),
      }),
    ),
  },
};

const sessionId = field(Name, 'Names the session. Any text will do.');

export const workspace: Handle = {
  name: 'Workspace',
  prefix: 'Workspace',
  description: 'Gives each session a checkout of its own, in any sandbox that has git.',
  properties: {},
  operations: {
    open: {
      description: 'Checks the source out for a new session, or finds the checkout of one that exists.',
      kind: 'resource',
      input: {
        sessionId,
        sandbox: field(handle('Sandbox'), 'Where to work.'),
        directory: optional(Path, 'A missing or empty directory. Default: one in `root`, named after the session.'),
        resume: optional(Type.Boolean(), 'Fail with `CheckoutLost` rather than start afresh. Default: false.'),
      },
      output: handle('Checkout'),
      errors: ['NotFound', 'AlreadyExists', 'PermissionDenied', 'Authentication', 'WorkspaceFailed', 'CheckoutLost'],
    },
  },
};

export const checkout: Handle = {
  name: 'Checkout',
  prefix: 'Checkout',
  description: 'One session’s files in a sandbox.',
  properties: {
    sessionId,
    directory: field(Type.String(), 'Its absolute path in the sandbox.'),
    branch: field(Type.String(), 'The branch that it started on.'),
    base: field(Type.String(), 'The commit that it started from. It never moves.'),
  },
  operations: {
    exec: {
      ...exec,
      description: 'Runs a command as the sandbox’s `exec` does, in the checkout.',
      input: { ...exec.input, cwd: optional(Path, 'Where it starts, absolute or relative to the checkout.') },
    },
    changes: {
      description:
        'Gives the patch from `base` to the files as they stand, for `git apply`. It is empty if none differ.',
      kind: 'call',
      input: {},
      output: Bytes,
      errors: ['WorkspaceFailed', 'CheckoutLost'],
    },
    changedFiles: {
      description: 'Lists the files in that patch. This does not count as reading the changes.',
      kind: 'call',
      input: {},
      output: Type.Array(ChangedFile),
      errors: ['WorkspaceFailed', 'CheckoutLost'],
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
    publish,
    suspend: {
      description: 'Keeps the checkout for a later `open`. This handle can then only read changes, and close.',
      kind: 'call',
      input: {},
    },
    close: {
      description: 'Removes the checkout, and leaves its last patch in `.sandbay/closed`. It can be repeated.',
      kind: 'call',
      input: {},
      errors: ['WorkspaceFailed'],
    },
  },
};

export const SessionRecord = named(
  'SessionRecord',
  'The content of `session.json`.',
  shape({
    format: field(Type.Literal(1), 'The version of this format.'),
    sessionId,
    directory: field(Path, 'Its working directory.'),
    repositories: field(
      Type.Array(
        shape({
          name: field(Id, 'Names the bare copy.'),
          path: field(Path, 'Where it is checked out, relative to `directory`.'),
          base: field(CommitId, 'The commit that it started from.'),
        }),
        { minItems: 1 },
      ),
      'What is checked out there.',
    ),
  }),
);
