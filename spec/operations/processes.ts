import Type from 'typebox';
import type { ErrorCode } from '../errors.ts';
import { limits } from '../limits.ts';
import { outOfMemory } from '../resources.ts';
import {
  ByteStream,
  Content,
  callback,
  field,
  type Handle,
  handle,
  named,
  type Operation,
  type Operations,
  optional,
  shape,
} from '../schema.ts';
import { Count, Env, EnvName, Id, Milliseconds, Path, Text, Timeout } from '../values.ts';

export const exitFields = {
  outcome: field(Type.Enum(['exited', 'signaled', 'timedOut']), 'How it ended.'),
  exitCode: field(Count, 'Its own code, 128 + the signal’s number, or 124 for a timeout.'),
  signal: optional(Type.String(), 'The signal that ended it, such as `SIGKILL`, or `SIG34` for a real-time one.'),
  outOfMemory,
};

const Exit = named('Exit', 'How a process ended.', shape(exitFields));

export const execFields = {
  ...exitFields,
  truncated: field(Type.Boolean(), 'Whether the middle of an output was left out. A line in its place says how much.'),
  durationMs: field(Type.Number(), 'How long it ran.'),
};

const ExecResult = named(
  'ExecResult',
  'A finished command. One that failed is a result too, not an error.',
  shape({
    ...execFields,
    stdout: field(Type.String(), 'Its standard output, as UTF-8.'),
    stderr: field(Type.String(), 'Its standard error, as UTF-8.'),
  }),
);

const Key = Type.String({
  pattern: `^[^\\0]{1,${limits.keyCharacters}}$`,
  expected: `1 to ${limits.keyCharacters} characters, none of them NUL`,
});

export const summaryFields = {
  id: field(Id, 'What `attach` and `killProcess` take.'),
  pid: field(Count, 'Its process id in the sandbox.'),
  command: field(Type.String(), 'What it runs, for display.'),
  key: optional(Key, 'The `key` that it was spawned with.'),
  startedAt: field(Type.String(), 'When it started, in ISO 8601.'),
  exit: optional(Exit, 'How it ended. Absent while it runs, and if it is `lost`.'),
  terminal: optional(Type.Boolean(), 'True for a detached terminal, whose output is all on `stdout`.'),
};

const ProcessSummary = named(
  'ProcessSummary',
  'A detached process.',
  shape({
    ...summaryFields,
    lost: optional(Type.Boolean(), 'True if its host died before it ended, so that nobody can tell how it did.'),
  }),
);

export const commandFields = {
  command: optional(Text, 'A script for bash without rc files, or for sh where there is no bash.'),
  argv: optional(Type.Array(Text, { minItems: 1 }), 'A program and its arguments, run without a shell.'),
  cwd: optional(Path, 'Where it starts. Default: `root`.'),
  env: optional(Env, 'Variables on top of the sandbox’s.'),
  inheritEnv: optional(Type.Boolean(), 'Whether it gets the sandbox’s variables besides `env`. Default: true.'),
  unsetEnv: optional(Type.Array(EnvName), 'Variables of the sandbox’s that it does not get.'),
  timeoutMs: optional(Timeout, 'When to end it and all that it started. Default: never.'),
};

export const startErrors: ErrorCode[] = ['NotFound', 'NotDirectory', 'PermissionDenied'];
const processId = field(Id, 'The process’s `id`. Unlike a pid, it is never reused.');

const killFields = {
  killSignal: optional(
    Type.String({ pattern: '^SIG[A-Z0-9]+$', expected: 'a signal name such as "SIGINT"' }),
    'The first signal. Default: `SIGTERM`.',
  ),
  graceMs: optional(Milliseconds, 'How long to wait before `SIGKILL`. Default: 2000.'),
  graceAfterExit: optional(
    Type.Boolean(),
    'Let the command itself take as long as it likes, and count `graceMs` from its exit. Default: false.',
  ),
};

const OutputChunk = named(
  'OutputChunk',
  'A piece of a command’s output.',
  shape({
    stream: field(Type.Enum(['stdout', 'stderr']), 'Where the command wrote it.'),
    text: field(Type.String(), 'The piece, as UTF-8. It never ends inside a character.'),
  }),
);

/** `exec`, less what happens on the caller's side. */
export const run: Operation = {
  description: 'Runs a command to its end. Aborting ends it and all that it started.',
  kind: 'call',
  input: {
    ...commandFields,
    stdin: optional(Content, 'Its standard input. Default: none, as from `/dev/null`.'),
    maxOutputBytes: optional(
      Type.Integer({ minimum: 0, maximum: limits.outputBytes }),
      'How much to keep of each output. Default: 16 MiB.',
    ),
  },
  exactlyOne: ['command', 'argv'],
  output: ExecResult,
  errors: startErrors,
};

export const exec: Operation = {
  ...run,
  input: {
    ...run.input,
    onOutput: optional(
      callback('(chunk: OutputChunk) => unknown', OutputChunk),
      'Hears all output as it comes, also past `maxOutputBytes`. A promise that it gives is awaited. If it throws or rejects, the command is ended and the call is `Failed`.',
    ),
  },
};

export const spawn: Operation = {
  description: 'Starts a command and returns at once. Aborting, now or later, ends it and all that it started.',
  kind: 'resource',
  input: {
    ...commandFields,
    stdin: optional(
      Content,
      'All of its standard input. An empty string gives it none, as from `/dev/null`. Default: an open pipe, for `write`.',
    ),
    detached: optional(
      Type.Boolean(),
      'Keep it running when this caller is gone, and log its output and exit. Default: false.',
    ),
    label: optional(Text, 'What `listProcesses` and the log show in place of the command, such as one with a secret.'),
    killOnFailure: optional(
      Type.Boolean(),
      'End all that it started if it exits with a code other than 0 while not detached. Default: false.',
    ),
    key: optional(
      Key,
      'With `detached`: the sandbox starts at most one process for this key, ever, and a repeat gives that one. Aborting then ends only the call.',
    ),
    stdoutOffset: optional(Count, 'With `key`: how many bytes of standard output were already read. Default: 0.'),
    stderrOffset: optional(Count, 'The same for standard error.'),
  },
  exactlyOne: ['command', 'argv'],
  output: handle('SandboxProcess'),
  errors: [...startErrors, 'AlreadyExists'],
};

export const attach: Operation = {
  description: 'Picks up a detached process, running or finished, replaying its output from an offset.',
  kind: 'resource',
  capability: 'detach',
  input: {
    id: processId,
    stdoutOffset: optional(Count, 'How many bytes of standard output were already read. Default: 0.'),
    stderrOffset: optional(Count, 'The same for standard error.'),
  },
  output: handle('SandboxProcess'),
  errors: ['NotFound'],
};

/** Operations that a machine carries out exactly as users call them. */
export const processOperations: Operations = {
  listProcesses: {
    description: 'Lists detached processes, running and finished, whoever started them.',
    kind: 'call',
    capability: 'detach',
    input: {},
    output: Type.Array(ProcessSummary),
  },
  killProcess: {
    description: 'Ends a process and all that it started. Returns once they are gone: true if any was running.',
    kind: 'call',
    capability: 'detach',
    input: { id: processId, ...killFields },
    output: Type.Boolean(),
  },
};

export const processFields = {
  id: processId,
  pid: field(Count, 'Its process id in the sandbox.'),
  stdout: field(
    ByteStream,
    'Its standard output. Read or cancel it: unread output pauses the process, unless that is detached.',
  ),
  stderr: field(ByteStream, 'Its standard error, likewise.'),
  stdoutOffset: field(Count, 'Where `stdout` starts. More than was asked for means that the bytes between are gone.'),
  stderrOffset: field(Count, 'The same for `stderr`.'),
};

export const sandboxProcess: Handle = {
  name: 'SandboxProcess',
  prefix: 'Process',
  description: 'A command that `spawn` started.',
  properties: processFields,
  dispose: 'Kills it, unless it is detached.',
  operations: {
    write: {
      description: 'Writes to its standard input. Writes arrive in the order of the calls.',
      kind: 'call',
      input: { content: field(Content, 'What to write.') },
    },
    closeStdin: { description: 'Ends its standard input, after earlier writes.', kind: 'call', input: {} },
    wait: {
      description: 'Waits for it to end. It can be called at any time, and again.',
      kind: 'call',
      input: {},
      output: Exit,
    },
    isRunning: {
      description: 'Tells whether it has yet to end, without waiting.',
      kind: 'call',
      input: {},
      output: Type.Boolean(),
    },
    setDetached: {
      description: 'Changes `detached` for a process that this caller spawned.',
      kind: 'call',
      capability: 'detach',
      input: { detached: field(Type.Boolean(), 'Whether it keeps running when this caller is gone.') },
    },
    kill: {
      description: 'Ends it and all that it started, and returns once they are gone.',
      kind: 'call',
      input: killFields,
    },
  },
};
