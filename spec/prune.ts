import Type from 'typebox';
import { Labels } from './labels.ts';
import { field, named, type Operation, optional, shape } from './schema.ts';
import { Count } from './values.ts';

export const PruneEntry = named(
  'PruneEntry',
  'Something that `prune` removed or skipped.',
  shape({
    kind: field(Type.Enum(['sandbox', 'leftover']), '`leftover` for a directory or sockets that belong to no sandbox.'),
    name: field(Type.String(), 'The sandbox’s id, or the leftover’s path.'),
    outcome: field(
      Type.Enum(['removed', 'running', 'kept', 'unread', 'unknown', 'failed']),
      '`removed`, or why not: it is in use, was kept on purpose, has unread changes or work that no patch holds, cannot be checked, or its removal failed.',
    ),
    detail: optional(Type.String(), 'The cause of `unknown` or `failed`.'),
  }),
);

export const prune: Operation = {
  description:
    'Clears what crashed callers left: sandboxes, also half-made ones, and leftovers. With `includeKept`, it removes finished sandboxes too. It lists all that are old enough, or of unknown age.',
  kind: 'call',
  input: {
    olderThanMs: field(Count, 'The least age. A sandbox’s counts from its last use.'),
    labels: optional(Labels, 'Only sandboxes that have all of these, and no leftovers.'),
    includeKept: optional(
      Type.Boolean(),
      'Also remove sandboxes that were kept on purpose, or run only to hold variables or secrets. One that is in use or has unread changes stays. Default: false.',
    ),
    force: optional(
      Type.Boolean(),
      'Also remove sandboxes that run, were kept on purpose, or may have unread changes. Default: false.',
    ),
  },
  output: Type.Array(PruneEntry),
  errors: ['PermissionDenied', 'NotDirectory', 'Unavailable', 'Authentication'],
};
