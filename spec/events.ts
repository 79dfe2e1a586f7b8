import Type, { type TProperties, type TSchema } from 'typebox';
import { errors } from './errors.ts';
import { denialFields } from './operations/network.ts';
import { exitFields } from './operations/processes.ts';
import { field, named, optional, shape } from './schema.ts';

const sandboxId = field(Type.String(), 'The sandbox that it is about.');

/** Something that takes time. Its end repeats the fields of its start. */
const paired = (title: string, type: string, summary: string, fields: TProperties): TSchema =>
  named(
    title,
    summary,
    shape({
      type: field(Type.Literal(type), 'The kind of event.'),
      phase: field(Type.Enum(['start', 'end']), 'An end repeats the fields of its start.'),
      id: field(Type.String(), 'Pairs a start with its end.'),
      sandboxId,
      ...fields,
      durationMs: optional(Type.Number(), 'At the end: the time since the start.'),
      error: optional(Type.Enum(Object.keys(errors)), 'At the end: the error’s code, if it failed.'),
    }),
  );

const program = optional(
  Type.String(),
  'The program’s name without its directory, or a script’s first word. Absent unless that is a plain name.',
);
const escalate = field(Type.Boolean(), 'Whether the command asks to run outside the jail.');

const events: TSchema[] = [
  paired('LifecycleEvent', 'lifecycle', 'A sandbox is opened or ended.', {
    operation: field(Type.Enum(['create', 'resume', 'fork', 'close', 'stop', 'destroy']), 'The call.'),
    provider: field(Type.String(), 'The name of its provider.'),
  }),
  paired('CommandEvent', 'command', 'A command runs. For a terminal, the end says only that it has started.', {
    operation: field(Type.Enum(['exec', 'spawn', 'startTerminal']), 'The call.'),
    program,
    internal: field(Type.Boolean(), 'Whether Sandbay wrote the command itself, as for a checkout or a search.'),
    escalate,
    outcome: optional(exitFields.outcome, 'At the end: how the process ended.'),
    exitCode: optional(exitFields.exitCode, 'At the end: its exit code.'),
  }),
  paired('ApprovalEvent', 'approval', 'A command needs a decision.', {
    program,
    escalate,
    decision: optional(
      Type.Enum(['accept', 'decline', 'cancel', 'deny', 'none']),
      'At the end: `accept` also for the session, `deny` by a rule, and `none` without a valid answer.',
    ),
  }),
  paired('ReconnectEvent', 'reconnect', 'A link broke, and is dialled again.', {}),
  named(
    'DenialEvent',
    'The network policy refused a connection.',
    shape({ type: field(Type.Literal('denial'), 'The kind of event.'), sandboxId, ...denialFields }),
  ),
];

export const SandboxEvent = named(
  'SandboxEvent',
  'A message on the diagnostics channel `sandbay`.',
  Type.Union(events),
);
