import Type from 'typebox';
import { field, named, optional, shape } from './schema.ts';
import { Count } from './values.ts';

const at = field(Type.String(), 'When it was noted, in ISO 8601.');

const RememberedPlan = named(
  'RememberedPlan',
  'What the command made a sandbox from.',
  shape({
    repository: field(Type.String(), 'Its folder on the caller’s machine, or its URL.'),
    subfolder: field(Type.String(), 'Where programs start, relative to the checkout.'),
    program: optional(Type.String(), 'The name of the first program, without its arguments.'),
    entries: field(
      Type.Array(shape({ key: Type.String(), text: Type.String(), base: Type.String() })),
      'Each value of the plan, with its key and the folder that a path in it starts from. A variable that was given a value is left out.',
    ),
    seal: field(Type.String(), 'Proves to one user on one machine that they made this plan for this sandbox.'),
  }),
);

const Activity = named(
  'Activity',
  'What was last known of the program that a sandbox was made for.',
  shape({
    state: field(Type.Enum(['working', 'ended']), 'A program in a sandbox that is stopped works no longer.'),
    exitCode: optional(Type.Integer(), 'How it ended.'),
    at,
  }),
);

const ChangeSize = named(
  'ChangeSize',
  'The size of a sandbox’s patch, when it was last measured.',
  shape({
    files: field(Count, 'The files that differ.'),
    insertions: field(Count, 'The lines added.'),
    deletions: field(Count, 'The lines removed.'),
    at,
  }),
);

/** What the command notes in a sandbox's record. Without a jail, the sandbox's programs can change it. */
export const notes = {
  plan: optional(RememberedPlan, 'Present if the command made the sandbox. A listing does not check its seal.'),
  activity: optional(Activity, 'The state of the program that the command started.'),
  change: optional(ChangeSize, 'The size of its patch, if the command made the sandbox.'),
};
