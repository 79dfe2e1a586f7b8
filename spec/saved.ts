import Type from 'typebox';
import { Bytes, field, type Handle, named, optional, shape } from './schema.ts';
import { Count, Id, Name } from './values.ts';

const ExtraFiles = named(
  'ExtraFiles',
  'Files that were written after the set-up, and that a session’s patch leaves out.',
  shape({
    saved: field(Type.Array(Name), 'Those that `all` gives. A name that ends with a slash stands for a folder.'),
    unsaved: field(Type.Array(Name), 'Those that were too large to save.'),
  }),
);

const session = {
  sessionId: field(Name, 'The session’s id.'),
  closed: field(Type.Boolean(), 'Whether it had been closed.'),
  bases: field(Type.Record(Type.String(), Type.String()), 'The `base` of each repository, by its name.'),
  ignored: field(ExtraFiles, 'Its files that git ignores.'),
};
const beside = field(ExtraFiles, 'The files outside every checkout.');

const SavedWork = named(
  'SavedWork',
  'What a sandbox held when it was removed.',
  shape({
    name: field(Name, 'Tells it from the work of other sandboxes that had the same id.'),
    id: field(Id, 'The sandbox’s id.'),
    savedAt: field(Type.String(), 'When it was saved, in ISO 8601.'),
    expiresAt: optional(Type.String(), 'When it stops being kept, in ISO 8601. Absent until someone has read it.'),
    sessions: field(
      Type.Array(shape({ ...session, patchBytes: field(Count, 'The size of its patch.') })),
      'Its sessions: the open ones, then the closed ones from the latest on.',
    ),
    beside,
  }),
);

export const SavedRecord = named(
  'SavedRecord',
  'The content of `saved.json`.',
  shape({
    format: field(Type.Literal(1), 'The version of this format.'),
    sessions: field(Type.Array(shape(session)), 'The patch of the first is `0.patch`, and so on.'),
    beside,
  }),
);

export const savedPatches: Handle = {
  name: 'SavedPatches',
  prefix: 'Saved',
  description:
    'The patches of removed sandboxes, from every provider, which the caller’s machine keeps in `sandbay/saved` of the state directory. Only their owner can read them, and no jail sees them. What pruning saves counts as unread. `rm` and pruning also save the files of a sandbox that has no checkout.',
  properties: {},
  operations: {
    list: {
      description: 'Lists what is saved, from the latest on.',
      kind: 'call',
      input: { id: optional(Id, 'Only the work of sandboxes that had this id.') },
      output: Type.Array(SavedWork),
      errors: ['PermissionDenied'],
    },
    read: {
      description: 'Gives a saved patch, for `git apply`.',
      kind: 'call',
      input: {
        id: field(Name, 'A sandbox’s id, for its latest work, or a `name`.'),
        sessionId: optional(Name, 'The session. Default: the only one.'),
        all: optional(Type.Boolean(), 'Add the ignored files, and those beside the checkout. Default: false.'),
      },
      output: Bytes,
      errors: ['NotFound', 'PermissionDenied', 'LimitExceeded'],
    },
    remove: {
      description: 'Deletes saved work now, read or not.',
      kind: 'call',
      input: { name: field(Name, 'Its `name`.') },
      errors: ['NotFound', 'PermissionDenied'],
    },
  },
};
