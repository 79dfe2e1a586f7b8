import Type from 'typebox';
import { type Constructor, callback, field, named, type Operation, optional, secret, shape } from './schema.ts';
import { Line, Name, Path } from './values.ts';

const Url = secret(Type.String({ pattern: '^[^-\\0\\r\\n][^\\0\\r\\n]*$', expected: 'the URL of a git repository' }));

const ref = optional(Line, 'A branch, tag or commit, looked up for each new session. Default: `HEAD`.');
const include = optional(Type.Array(Path), 'Files, folders or globs to copy as local files, relative to `path`.');
const refs = optional(
  Type.Enum(['usual', 'none']),
  'Whether the default branch and tags come along. Default: `usual`, and they do.',
);
const lfs = optional(
  Type.Enum(['content', 'pointers', 'refuse']),
  'What to check out for files in Git LFS. Default: `content`.',
);

export const sourceConstructors: Record<string, Constructor> = {
  hostRepository: {
    description: 'A git repository on the caller’s machine, as a source. It is only read.',
    options: named(
      'HostRepositoryOptions',
      'The options of `hostRepository`.',
      shape({ path: field(Path, 'The repository, or any directory in it.'), ref, refs, include, lfs }),
    ),
  },
  workingTree: {
    description: 'A project on the caller’s machine as it is now, with its uncommitted changes. It is only read.',
    options: named(
      'WorkingTreeOptions',
      'The options of `workingTree`.',
      shape({
        path: field(Path, 'The repository, any directory in it, or a plain folder.'),
        refs,
        include,
        lfs,
      }),
    ),
  },
  gitRepository: {
    description: 'A repository on a git server, as a source. Its credentials never enter the sandbox.',
    options: named(
      'GitRepositoryOptions',
      'The options of `gitRepository`.',
      shape({
        url: field(Url, 'An HTTP(S), SSH or file URL.'),
        ref,
        refs,
        credentials: optional(
          secret(callback('() => { token: string } | PromiseLike<{ token: string }>')),
          'Gives a token for HTTP(S), at each fetch and push. Default: what the caller’s git would use.',
        ),
        username: optional(Line, 'Goes with the token. Default: the one in the URL, or else `x-access-token`.'),
        fetch: optional(Type.Enum(['caller', 'sandbox']), 'Which side talks to the server. Default: `caller`.'),
        lfs,
      }),
    ),
  },
  sandboxRepository: {
    description: 'A git repository that is already in the sandbox, as a source. It is only read.',
    options: named(
      'SandboxRepositoryOptions',
      'The options of `sandboxRepository`.',
      shape({ path: field(Path, 'The repository, absolute or relative to the sandbox’s `root`.'), ref, refs, lfs }),
    ),
  },
  defineSource: {
    description: 'A source of your own.',
    options: named(
      'SourceDefinition',
      'The options of `defineSource`.',
      shape({
        name: field(Name, 'Sources of one name share their copy in a sandbox.'),
        fetch: field(
          callback(
            '(input: { sandbox: Sandbox; gitDirectory: string; ref: string; signal: AbortSignal | undefined }) => PromiseLike<unknown>',
          ),
          'Points `ref`, in the bare repository `gitDirectory` in the sandbox, at the commit to check out.',
        ),
        lfs,
      }),
    ),
  },
};

export const remote: Operation['input'][string] = optional(
  Url,
  'For a source on the caller’s machine: a remote’s name, or a URL. Default: `origin`.',
);

export const publish: Operation = {
  description: 'Commits the patch and pushes it, from the caller’s side and as the caller. It never forces.',
  kind: 'call',
  input: {
    branch: field(Line, 'A new branch, one that this session published, or one that has not moved past `base`.'),
    message: field(Name, 'The commit message. With `keepCommits`, it is for what the agent has not committed.'),
    keepCommits: optional(
      Type.Boolean(),
      'Publish the agent’s commits one by one, and then the rest. Default: one commit.',
    ),
    remote,
    uncommitted: optional(Type.Boolean(), 'With `workingTree`: also publish the changes that it started with.'),
  },
  output: named(
    'Published',
    'What `publish` pushed.',
    shape({ branch: field(Type.String(), 'The branch.'), commit: field(Type.String(), 'The commit at its tip.') }),
  ),
  errors: ['NotFound', 'AlreadyExists', 'Authentication', 'WorkspaceFailed', 'CheckoutLost'],
};
