import Type from 'typebox';
import { sessionId } from './checkout.ts';
import { Template } from './provider.ts';
import { Bytes, type Constructor, callback, field, type Handle, handle, named, optional, shape } from './schema.ts';
import { Count, Env, Id, Line, Name, Path, Timeout } from './values.ts';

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

const Setup = Type.Union([Name, Type.Array(Name)]);

const repositoryPath = optional(
  Line,
  'Where the sandbox keeps the bare copy: a missing or empty directory. Default: one in `.sandbay`.',
);

const RepositoryOptions = named(
  'RepositoryOptions',
  'One of several repositories.',
  shape({
    source: field(WorkspaceSource, 'Where its code comes from.'),
    setup: optional(Setup, 'Commands to run in its new checkout, before the workspace’s own.'),
    setupEnv: optional(Env, 'Variables for those commands, on top of the workspace’s.'),
    repositoryPath,
  }),
);

const RecoveredWork = named(
  'RecoveredWork',
  'What a session had changed when it was closed.',
  shape({
    patch: field(Bytes, 'What `changes` would have given.'),
    bases: field(Type.Record(Type.String(), Type.String()), 'The `base` of each repository, by its name.'),
    expiresAt: field(Type.String(), 'When it stops being kept, in ISO 8601.'),
  }),
);

export const workspaceConstructors: Record<string, Constructor> = {
  createWorkspace: {
    description: 'Describes the code that sessions work on.',
    options: named(
      'WorkspaceOptions',
      'The options of `createWorkspace`.',
      shape(
        {
          source: optional(WorkspaceSource, 'Where the code comes from.'),
          repositories: optional(
            Type.Record(Type.String(), Type.Union([RepositoryOptions, WorkspaceSource])),
            'Several repositories side by side. Each key is a name, and a directory in the session’s.',
          ),
          repositoryPath,
          setup: optional(
            Setup,
            'Commands to run in a new session’s directory, in order. A failure undoes the session.',
          ),
          setupEnv: optional(Env, 'Variables for every set-up command. Errors hide their values.'),
          setupTimeoutMs: optional(
            Timeout,
            'The time limit of each set-up command. Default: 10 minutes, and an hour in a template.',
          ),
          stepTimeoutMs: optional(
            Timeout,
            'The time limit of each of Sandbay’s own steps, such as a fetch. Default: none.',
          ),
          keepClosedMs: optional(
            Count,
            'How long `recover` finds the changes of a closed session once they have been read. Default: 7 days.',
          ),
          committer: optional(
            Committer,
            'Default: the identity that git has in the source, or else in the sandbox, or else `Sandbay agent`.',
          ),
        },
        ['source', 'repositories'],
      ),
    ),
  },
};

const where = { sessionId, sandbox: field(handle('Sandbox'), 'The sandbox that it was opened in.') };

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
      errors: [
        'NotFound',
        'AlreadyExists',
        'PermissionDenied',
        'Authentication',
        'WorkspaceFailed',
        'CheckoutLost',
        'SetupFailed',
      ],
    },
    template: {
      description:
        'Gives a template for `create` that runs the set-up, once where there are snapshots. `open` then adopts the result.',
      kind: 'call',
      input: {
        onOutput: optional(
          callback('(chunk: Uint8Array) => unknown'),
          'Gets the output of the set-up as it comes, with the values of `setupEnv` hidden.',
        ),
      },
      output: Template,
      errors: ['NotFound', 'PermissionDenied', 'Authentication', 'WorkspaceFailed'],
    },
    close: {
      description: 'Closes a session by its id, even one that has lost a checkout. One that is not there is no error.',
      kind: 'call',
      input: where,
      errors: ['WorkspaceFailed'],
    },
    recover: {
      description: 'Gives the changes of a closed session: the latest that are unread, or else the latest.',
      kind: 'call',
      input: where,
      output: RecoveredWork,
      errors: ['NotFound', 'WorkspaceFailed'],
    },
  },
};

export const SessionRecord = named(
  'SessionRecord',
  'The content of `session.json`.',
  shape({
    format: field(
      Type.Union([Type.Literal(1), Type.Literal(2)]),
      'In 1, checkouts are worktrees of the bare copy. In 2, each is a repository.',
    ),
    sessionId,
    instance: field(Id, 'Tells it from earlier and later sessions of the same id.'),
    directory: field(Path, 'Its working directory. Like `bare`, it is relative to the root if it is inside that.'),
    repositories: field(
      Type.Array(
        shape({
          name: field(Id, 'Names the bare copy.'),
          path: field(Path, 'Where it is checked out, relative to `directory`.'),
          base: field(CommitId, 'The commit that it stands on.'),
          bare: optional(Path, 'Where the bare copy is, if `repositoryPath` chose that.'),
        }),
        { minItems: 1 },
      ),
      'What is checked out there.',
    ),
  }),
);
