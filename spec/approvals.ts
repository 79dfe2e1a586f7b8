import Type from 'typebox';
import { Bytes, callback, field, named, type Operation, optional, Signal, shape } from './schema.ts';
import { Name } from './values.ts';

const ApprovalDecision = named(
  'ApprovalDecision',
  'A resolver’s answer. `decline` and `cancel` both give `Declined`, and `details.decision` tells them apart.',
  Type.Enum(['accept', 'acceptForSession', 'decline', 'cancel']),
);

const ExactCommand = named(
  'ExactCommand',
  'The values of a request as the call gave them. They are for programs, and are not safe to print.',
  shape({
    command: field(Type.String(), 'The script, or `argv` quoted as a shell would need it.'),
    cwd: field(Type.String(), 'The absolute directory.'),
    envNames: field(Type.Array(Type.String()), 'The names of the variables.'),
    stdin: field(Bytes, 'All of the input that is known so far.'),
  }),
);

const ApprovalRequest = named(
  'ApprovalRequest',
  'A command that waits for a decision. Outside `exact`, control characters are escaped, so its text is safe to print.',
  shape({
    sandboxId: field(Type.String(), 'The sandbox that it would run in.'),
    summary: field(Type.String(), 'The whole question in several lines, for the person who decides.'),
    command: field(Type.String(), 'The script, or `argv` quoted as a shell would need it. Line breaks and tabs stay.'),
    cwd: field(Type.String(), 'The absolute directory that it would start in.'),
    envNames: field(Type.Array(Type.String()), 'The names of the variables that the call sets, never their values.'),
    stdin: field(Type.String(), 'Its standard input as text, or the first and last 2 KiB of it. Empty if it has none.'),
    stdinOpen: field(Type.Boolean(), 'Whether more input can follow, from a stream, `write` or a terminal.'),
    exact: field(ExactCommand, 'The same values, whole and not escaped.'),
    escalate: field(Type.Boolean(), 'Whether it asks to run outside the jail.'),
    reason: field(Type.String(), 'Why it needs approval, worded for the person who decides.'),
    decisions: field(
      Type.Array(ApprovalDecision),
      'The answers to offer. It lacks `acceptForSession` where nothing can be remembered.',
    ),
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
      'The words, as a list or with spaces between them, without patterns or quotes. An empty list matches every command.',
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
