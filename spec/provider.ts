import Type from 'typebox';
import { approvalFields } from './approvals.ts';
import { capabilities } from './capabilities.ts';
import { storedContainer } from './container.ts';
import type { ErrorCode } from './errors.ts';
import { Labels } from './labels.ts';
import { jailFields, passEnv, storedStorage, Walls } from './native.ts';
import { notes } from './notes.ts';
import { NetworkPolicy } from './operations/network.ts';
import { Ports } from './operations/ports.ts';
import { prune } from './prune.ts';
import { ResourceLimits, usage } from './resources.ts';
import {
  type Constructor,
  callback,
  field,
  type Handle,
  handle,
  named,
  type Operation,
  optional,
  shape,
} from './schema.ts';
import { Aliases, snapshotOperations } from './snapshots.ts';
import { ssh } from './ssh.ts';
import { Env, EnvName, Id, IdleTime, Name, Path } from './values.ts';

export const Template = named(
  'Template',
  'What to do to a new sandbox before it is used.',
  shape({
    name: optional(Name, 'What error messages call it.'),
    identity: optional(
      Name,
      'Changes whenever the effect of `prepare` does. With `snapshots`, it runs once for each, with its `network` and `env`, and sandboxes get a copy of its files.',
    ),
    network: optional(
      NetworkPolicy,
      'The policy to prepare under. Default: public addresses and your package registries, where a policy can be enforced.',
    ),
    env: optional(
      Env,
      'Variables for `prepare` alone, in place of those of `create`. Default: none if its result is shared, or else those of `create`.',
    ),
    caches: optional(
      shape({
        key: field(Name, 'Templates with the same key and walls hand their caches on.'),
        paths: field(Type.Array(Path), 'The directories, relative to HOME.'),
      }),
      'With `identity`: caches that `prepare` finds as the last used template of this key left them.',
    ),
    prepare: field(
      callback('(context: { sandbox: Sandbox; signal: AbortSignal | undefined; stored?: boolean }) => unknown'),
      'Sets the sandbox up. If it throws, rejects, or gives an `Err` or the result of a command that failed, `create` fails. `stored` says that other sandboxes will get copies of its files.',
    ),
  }),
);

export const SandboxSummary = named(
  'SandboxSummary',
  'A sandbox that exists.',
  shape({
    id: field(Id, 'Its id.'),
    status: field(
      Type.Enum(['running', 'stopped', 'preparing', 'unreadable']),
      '`preparing` until its template has finished; `unreadable` when its record is damaged or from a newer release, or its container is gone.',
    ),
    root: optional(Type.String(), 'Its working directory.'),
    createdAt: optional(Type.String(), 'When it was created, in ISO 8601.'),
    usedAt: optional(Type.String(), 'When it last had a caller or a process, in ISO 8601.'),
    labels: optional(Labels, 'Those that it was created with.'),
    ...notes,
  }),
);

const KnownCapabilities = named(
  'KnownCapabilities',
  'The capabilities that every sandbox of a provider has, or lacks. One that is absent depends on the machine.',
  shape(Object.fromEntries(Object.entries(capabilities).map(([name, text]) => [name, optional(Type.Boolean(), text)]))),
);

const id = field(Id, 'The sandbox’s id.');
const reach: ErrorCode[] = ['PermissionDenied', 'NotDirectory', 'Unavailable', 'Authentication'];

const create: Operation = {
  description: 'Creates a sandbox. If that fails or is aborted, nothing is left.',
  kind: 'resource',
  input: {
    id: optional(Id, 'Its id. Default: a UUID.'),
    env: optional(Env, 'Variables for every command. The values are held in memory only.'),
    ports: Type.Optional(Ports),
    snapshot: optional(Id, 'A snapshot whose files it starts with. A template then runs on top, every time.'),
    template: optional(Template, 'Runs before `create` returns.'),
    network: optional(NetworkPolicy, 'Applies once the template has run.'),
    labels: optional(Labels, 'What `list` and `prune` can find it by. Its forks have them too.'),
    idleStopMs: optional(
      IdleTime,
      'Stops it once it has had no caller and no process for this long, though it holds variables or secrets. It needs the `detach` capability.',
    ),
    limits: optional(
      ResourceLimits,
      'They hold for its template too, after a stop, and for each of its forks. They need the `limits` capability.',
    ),
  },
  output: handle('Sandbox'),
  errors: [...reach, 'AlreadyExists', 'NotFound', 'TemplateFailed'],
};

export const provider: Handle = {
  name: 'Provider',
  prefix: 'Provider',
  description: 'Makes sandboxes and finds them again.',
  properties: {
    name: field(Type.String(), 'Its kind, such as `local`.'),
    knownCapabilities: field(KnownCapabilities, 'What can be said of its sandboxes before one exists.'),
  },
  operations: {
    create,
    ensure: {
      ...create,
      description:
        'Opens the sandbox with this id, and creates it if there is none. Rivals all get the same one, once it is prepared. It counts as kept, and disposing only closes the handle. One that exists takes `env` and `network`, and ignores the other options.',
      input: { ...create.input, id },
    },
    resume: {
      description: 'Opens a sandbox, running or stopped, from any process.',
      kind: 'resource',
      input: { id, env: optional(Env, 'Variables to set, such as those that a stop made it forget.') },
      output: handle('Sandbox'),
      errors: [...reach, 'NotFound'],
    },
    list: {
      description: 'Lists the sandboxes, sorted by id.',
      kind: 'call',
      input: { labels: optional(Labels, 'Only those that have all of these.') },
      output: Type.Array(SandboxSummary),
      errors: reach,
    },
    usage: {
      ...usage,
      description: 'Measures a sandbox without opening or starting it.',
      input: { id },
      errors: [...reach, 'NotFound'],
    },
    stop: {
      description: 'Stops a sandbox without opening it.',
      kind: 'call',
      input: { id },
      errors: [...reach, 'NotFound'],
    },
    destroy: {
      description: 'Destroys a sandbox without opening it, also one whose `create` never finished.',
      kind: 'call',
      input: { id },
      errors: [...reach, 'NotFound'],
    },
    prune,
    ...snapshotOperations,
  },
};

const directoryFields = {
  directory: optional(Path, 'Where sandboxes are kept. Default: `sandbay/sandboxes` in the user’s state directory.'),
  root: optional(Path, 'An existing directory for new sandboxes to work in. It is never deleted.'),
  passEnv,
  ...approvalFields,
};

export const providerConstructors: Record<string, Constructor> = {
  local: {
    description: 'Sandboxes as directories on this machine. It isolates nothing.',
    options: named('LocalOptions', 'The options of `local`.', shape(directoryFields)),
  },
  native: {
    description:
      'Sandboxes on this machine, each in a bubblewrap jail whose network is denied by default. It needs Linux.',
    options: named('NativeOptions', 'The options of `native`.', shape({ ...directoryFields, ...jailFields })),
  },
  ssh,
};

export const SandboxRecord = named(
  'SandboxRecord',
  'The content of `sandbox.json`.',
  shape({
    format: field(Type.Enum([1, 2]), 'The version of this format. It is 2 with `storage`.'),
    id,
    provider: field(Name, 'The provider that created it. No other opens it.'),
    nonce: field(Id, 'Tells it from an earlier sandbox with the same id.'),
    createdAt: field(Type.String(), 'When it was created, in ISO 8601.'),
    root: optional(Path, 'The existing directory that it wraps.'),
    aliases: Type.Optional(Aliases),
    storage: storedStorage,
    container: storedContainer,
    walls: optional(Walls, 'The walls of its jail.'),
    network: optional(NetworkPolicy, 'Its network policy. Default: `deny-all`.'),
    admitted: optional(Type.Array(Name), 'The hosts and address ranges that `sandbay allow` has added to that.'),
    secretHosts: optional(Type.Array(Name), 'The hosts that it was given secrets for, never the secrets.'),
    ports: Ports,
    envNames: field(Type.Array(EnvName), 'The names of its variables, never their values.'),
    labels: Type.Optional(Labels),
    idleStopMs: optional(IdleTime, 'How long it keeps variables and secrets with no caller and no process.'),
    limits: Type.Optional(ResourceLimits),
    cgroup: optional(Path, 'The group that its limits were first enforced in, for a provider that names none.'),
    prepared: field(Type.Boolean(), 'False until its template has finished.'),
    preparer: optional(Name, 'Until then, the process that runs the template.'),
    kept: optional(
      Type.Boolean(),
      'Whether someone meant to come back to it, so that `prune` skips it. Default: false.',
    ),
    ...notes,
  }),
);
