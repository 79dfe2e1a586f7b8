import Type from 'typebox';
import { callback, field, named, type Operation, optional, Signal, shape } from './schema.ts';
import { Name } from './values.ts';

const ApprovalDecision = named(
  'ApprovalDecision',
  'A resolver’s answer. `decline` and `cancel` both give `Declined`, and `details.decision` tells them apart.',
  Type.Enum(['accept', 'acceptForSession', 'decline', 'cancel']),
);

const ApprovalRequest = named(
  'ApprovalRequest',
  'A command that waits for a decision.',
  shape({
    sandboxId: field(Type.String(), 'The sandbox that it would run in.'),
    command: field(Type.String(), 'The script, or `argv` quoted as a shell would need it.'),
    cwd: field(Type.String(), 'The absolute directory that it would start in.'),
    envNames: field(Type.Array(Type.String()), 'The names of the variables that the call sets, never their values.'),
    escalate: field(Type.Boolean(), 'Whether it asks to run outside the jail.'),
    reason: field(Type.String(), 'Why it needs approval, worded for the person who decides.'),
    decisions: field(Type.Array(ApprovalDecision), 'The answers that are allowed.'),
    signal: field(Signal, 'Fires when the answer is no longer needed: the call was aborted, or the handle closed.'),
  }),
);

const ApprovalRule = named(
  'ApprovalRule',
  'What to do with the simple commands that start with some words. The longest prefix wins, then the strictest.',
  shape({
    prefix: field(
      Type.Union([
        Type.String({ pattern: '^[^\\0]*[^\\s\\0][^\\0]*$', expected: 'words such as "git push"' }),
        Type.Array(Name),
      ]),
      'The words, as a list or with spaces between them. An empty list matches every command.',
    ),
    decision: field(Type.Enum(['allow', 'ask', 'deny']), 'Whether it runs, goes to the resolver, or is `Declined`.'),
    reason: optional(Name, 'Added to the request or the error.'),
  }),
);

const Approvals = named(
  'Approvals',
  'Which commands need approval, and who gives it. Rules guide; only a jail enforces.',
  shape({
    resolver: optional(
      callback('(request: ApprovalRequest) => ApprovalDecision | PromiseLike<ApprovalDecision>', ApprovalRequest),
      'Decides. Without one, or if it throws or answers anything else, a command that asks is `Declined`.',
    ),
    rules: optional(Type.Array(ApprovalRule), 'Applied to each simple command of a script.'),
  }),
);

/** The option that every provider has. */
export const approvalFields = {
  approvals: optional(Approvals, 'Decides on the caller’s side whether a command may run. Default: nothing asks.'),
};

/** A command as users start it. The machine's own operations lack `escalate`, so it cannot cross the wire. */
export const gated = (operation: Operation): Operation => ({
  ...operation,
  input: {
    ...operation.input,
    escalate: optional(Type.Boolean(), 'Ask the resolver, and if it accepts, run outside the jail. Default: false.'),
  },
  errors: [...(operation.errors ?? []), 'Declined'],
});
