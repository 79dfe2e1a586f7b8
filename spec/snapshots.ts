import Type from 'typebox';
import { storedContainer } from './container.ts';
import type { ErrorCode } from './errors.ts';
import { storedStorage } from './native.ts';
import { field, handle, named, type Operations, optional, shape } from './schema.ts';
import { Count, Env, Id, Name } from './values.ts';

const id = field(Id, 'The snapshot’s id.');
const createdAt = 'When it was taken, in ISO 8601.';
const label = optional(Name, 'What it was called: a snapshot’s `label`, or a template’s `name`.');
const source = optional(Id, 'The sandbox that it was taken of. A template has none.');

export const Snapshot = named(
  'Snapshot',
  'Stored files that sandboxes can start from.',
  shape({
    id,
    kind: field(
      Type.Enum(['snapshot', 'template', 'unreadable']),
      '`template` for a prepared template; `unreadable` when its record is damaged or from a newer release.',
    ),
    label,
    source,
    createdAt: optional(Type.String(), createdAt),
    usedAt: optional(Type.String(), 'When it was taken, or a sandbox last started from it, in ISO 8601.'),
  }),
);

export const Aliases = field(
  Type.Array(Type.String({ pattern: '^\\.?[A-Za-z0-9][A-Za-z0-9_-]{0,62}$', expected: 'a directory’s name' })),
  'The names of the directories, among those of the sandboxes, that its files were in before they were copied.',
);

export const SnapshotRecord = named(
  'SnapshotRecord',
  'The content of `snapshot.json`. The file’s modification time is when the snapshot was last used.',
  shape({
    format: field(Type.Enum([1, 2]), 'The version of this format. It is 2 with `storage`.'),
    id,
    kind: field(Type.Enum(['snapshot', 'template']), 'What made it.'),
    label,
    source,
    createdAt: field(Type.String(), createdAt),
    aliases: Aliases,
    storage: storedStorage,
    container: storedContainer,
  }),
);

const reach: ErrorCode[] = ['PermissionDenied', 'NotDirectory', 'Unavailable'];

export const copyOperations: Operations = {
  snapshot: {
    description: 'Stores a copy of root, HOME and /tmp, for `create({snapshot})`. Processes are paused meanwhile.',
    kind: 'call',
    input: { label: optional(Name, 'What listings call it.') },
    output: Snapshot,
    errors: [...reach, 'NotFound'],
    capability: 'snapshots',
  },
  fork: {
    description:
      'Creates a sandbox from a copy of root, HOME and /tmp, with the same walls, ports and network policy. Processes are paused meanwhile, and are not copied.',
    kind: 'resource',
    input: {
      id: optional(Id, 'Its id. Default: a UUID.'),
      env: optional(Env, 'Variables to set, over those that this handle was opened with.'),
    },
    output: handle('Sandbox'),
    errors: [...reach, 'NotFound', 'AlreadyExists'],
    capability: 'snapshots',
  },
};

export const snapshotOperations: Operations = {
  listSnapshots: {
    description: 'Lists the snapshots and prepared templates, sorted by id.',
    kind: 'call',
    input: {},
    output: Type.Array(Snapshot),
    errors: reach,
  },
  removeSnapshot: {
    description: 'Removes a snapshot or prepared template, once the copies that are being made of it are whole.',
    kind: 'call',
    input: { id },
    errors: [...reach, 'NotFound'],
  },
  pruneSnapshots: {
    description:
      'Removes and lists the snapshots and prepared templates that are not in use. It also clears what killed callers left half made.',
    kind: 'call',
    input: { unusedForMs: field(Count, 'Keeps those that were used more recently. 0 keeps none.') },
    output: Type.Array(Snapshot),
    errors: reach,
  },
};
