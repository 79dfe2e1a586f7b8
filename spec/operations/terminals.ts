import Type from 'typebox';
import { limits } from '../limits.ts';
import { outOfMemory } from '../resources.ts';
import { ByteStream, Content, field, named, type Operation, type Operations, optional, shape } from '../schema.ts';
import { Count, Id, Milliseconds, Path } from '../values.ts';
import { commandFields, startErrors } from './processes.ts';

const Cells = Type.Integer({ minimum: 1, maximum: 10_000 });
const id = field(Id, 'The terminal’s `id`.');
const common = { kind: 'call', capability: 'terminals', errors: ['NotFound'] } satisfies Partial<Operation>;

const Colour = Type.String({ pattern: '^#[0-9a-fA-F]{6}$', expected: 'a colour such as "#1e1e1e"' });
const TerminalColours = named(
  'TerminalColours',
  'What a terminal tells a program that asks for its colours.',
  shape({ foreground: field(Colour, 'The text’s, as `#rrggbb`.'), background: field(Colour, 'The background’s.') }),
);

const stateFields = {
  id: field(Id, 'What the other terminal operations take.'),
  running: field(Type.Boolean(), 'Whether its command has yet to end.'),
  exitCode: optional(Count, 'Once it has ended: its own code, 128 + the signal’s number, or 124 for a timeout.'),
  timedOut: field(Type.Boolean(), 'Whether `timeoutMs` ended it.'),
  outOfMemory,
};

const summaryFields = {
  ...stateFields,
  command: field(Type.String(), 'What it runs, for display.'),
  cwd: field(Type.String(), 'Where it started.'),
  columns: field(Cells, 'Its width.'),
  rows: field(Cells, 'Its height.'),
};

const TerminalOutput = named(
  'TerminalOutput',
  'What a terminal printed since it was last read.',
  shape({
    ...stateFields,
    output: field(Type.String(), 'As UTF-8, with the echo of what was typed, `\\r\\n` and escape sequences.'),
    truncated: field(Type.Boolean(), 'Whether the middle was left out. A line in its place says how much.'),
  }),
);

const TerminalSummary = named('TerminalSummary', 'A terminal.', shape(summaryFields));

const TerminalSnapshot = named(
  'TerminalSnapshot',
  'A terminal and its latest output.',
  shape({
    ...summaryFields,
    output: field(Type.String(), 'The end of all that it printed, read or not.'),
    outputBytes: field(Count, 'How much it has printed in all.'),
  }),
);

const readFields = {
  yieldTimeMs: optional(Milliseconds, 'How long to gather output, unless the command ends sooner. Default: 1000.'),
  maxOutputTokens: optional(
    Type.Integer({ minimum: 0, maximum: limits.terminalTokens }),
    'How much output to return, at 4 bytes a token. Past it, the head and the tail are kept. Default: 10,000.',
  ),
};

/** What the host does for `startTerminal`, once `shell` and `login` have become an `argv`. */
export const openTerminal: Operation = {
  ...common,
  description: 'Starts a command in a terminal, and returns its first output. Aborting the call ends it.',
  input: {
    ...commandFields,
    columns: optional(Cells, 'The width. Default: 80.'),
    rows: optional(Cells, 'The height. Default: 24.'),
    detached: optional(
      Type.Boolean(),
      'Keep it running when this caller is gone, with a screen for `attachTerminal`. Any handle can use it, and `attach` gives its log and its exit. Default: false.',
    ),
    answerQueries: optional(
      Type.Boolean(),
      'Answer the program’s queries, such as for the cursor’s position, and take them out of `streamTerminal`. Turn it off where a real terminal shows that stream and answers. Default: true.',
    ),
    colours: optional(TerminalColours, 'Default: white on black.'),
    greeting: optional(Type.String(), 'For a detached one: lines that its screen starts with. They are in no log.'),
    alone: optional(
      Type.Boolean(),
      'For a detached one: fail with `AlreadyExists` while another that is `alone` runs. Default: false.',
    ),
    ...readFields,
  },
  exactlyOne: ['command', 'argv'],
  output: TerminalOutput,
  errors: [...startErrors, 'AlreadyExists'],
};

export const startTerminal: Operation = {
  ...openTerminal,
  input: {
    ...openTerminal.input,
    shell: optional(Path, 'The shell that runs `command`, by name or path.'),
    login: optional(Type.Boolean(), 'Run `command` in a login shell: `shell`, or else bash. Default: false.'),
  },
};

export const terminalOperations: Operations = {
  writeTerminal: {
    ...common,
    description: 'Types into a terminal, and returns its new output. `\\x03` is Ctrl-C, and `\\x04` is Ctrl-D.',
    input: { id, content: field(Content, 'What to type.'), ...readFields },
    output: TerminalOutput,
  },
  readTerminal: {
    ...common,
    description: 'Returns a terminal’s new output. Aborting leaves the terminal running.',
    input: { id, ...readFields },
    output: TerminalOutput,
  },
  streamTerminal: {
    ...common,
    kind: 'stream',
    description: 'Gives a terminal’s bytes from the oldest kept, as they come. Unread bytes pause the command.',
    input: { id },
    output: ByteStream,
  },
  attachTerminal: {
    ...common,
    kind: 'stream',
    description:
      'Resizes a detached terminal, and gives the bytes that draw its screen and then keep it up to date. They end with its command, or when another caller attaches.',
    input: {
      id,
      columns: summaryFields.columns,
      rows: summaryFields.rows,
      colours: optional(TerminalColours, 'Default: as they were.'),
    },
    output: ByteStream,
  },
  resizeTerminal: {
    ...common,
    description: 'Changes a terminal’s size, which sends its foreground program `SIGWINCH`.',
    input: { id, columns: summaryFields.columns, rows: summaryFields.rows },
  },
  snapshotTerminal: {
    ...common,
    description: 'Describes a terminal, without counting its output as read.',
    input: { id },
    output: TerminalSnapshot,
  },
  listTerminals: {
    description: 'Lists this handle’s terminals and the detached ones, running and lately finished.',
    kind: 'call',
    capability: 'terminals',
    input: {},
    output: Type.Array(TerminalSummary),
  },
  terminateTerminal: {
    ...common,
    description: 'Ends all that a terminal started, with `SIGHUP` and then `SIGKILL`, and returns its last output.',
    input: { id, maxOutputTokens: readFields.maxOutputTokens },
    output: TerminalOutput,
  },
};
