import Type from 'typebox';
import { fileOperations, watch } from './operations/files.ts';
import { denialFields } from './operations/network.ts';
import { descriptorOperations } from './operations/open-files.ts';
import { anyUser } from './operations/ports.ts';
import { attach, execFields, processFields, processOperations, run, spawn } from './operations/processes.ts';
import { openTerminal, terminalOperations } from './operations/terminals.ts';
import { ByteStream, Bytes, Content, field, type Handle, named, optional, shape } from './schema.ts';
import { Id, Port, PortOrAny } from './values.ts';

const RawExecResult = named(
  'RawExecResult',
  'A finished command, with its output as bytes.',
  shape({ ...execFields, stdout: Bytes, stderr: Bytes }),
);

const RawProcess = named(
  'RawProcess',
  'A started process.',
  shape({ ...processFields, exit: field(ByteStream, 'One chunk, an `Exit` as JSON, sent when it ends.') }),
);

const Refusal = named(
  'Refusal',
  'Requests to a jail’s proxy while no gateway ran.',
  shape({
    authority: field(Type.String(), 'The host that was asked for, and perhaps its port.'),
    count: denialFields.count,
    lastAt: denialFields.lastAt,
  }),
);

const outgoing = field(Content, 'The bytes to send over the connection.');
const listener = field(Port, 'The port that `listen` gave.');

/** What the host does for its caller. The core builds the rest of a sandbox from these. */
export const machine: Handle = {
  name: 'Machine',
  prefix: 'Machine',
  description: 'The operations that run inside a sandbox.',
  properties: {},
  operations: {
    ...fileOperations,
    ...descriptorOperations,
    ...processOperations,
    ...terminalOperations,
    openTerminal,
    run: {
      ...run,
      input: { ...run.input, tap: optional(Id, 'A tap that gets a copy of its output.') },
      output: RawExecResult,
    },
    openTap: {
      description: 'Gives the output of the `run` that names it. Each chunk starts with 0 for stdout or 1 for stderr.',
      kind: 'stream',
      input: { id: Id },
      output: ByteStream,
    },
    start: { ...spawn, output: RawProcess },
    follow: { ...attach, output: RawProcess },
    writeStdin: {
      description: 'Writes to a process’s standard input, or without `content` ends it.',
      kind: 'call',
      input: { id: Id, content: optional(Content, 'What to write.') },
    },
    isProcessRunning: {
      description: 'Tells whether a process has yet to end.',
      kind: 'call',
      input: { id: Id },
      output: Type.Boolean(),
    },
    setProcessDetached: {
      description: 'Frees a process from the session that started it, or ties it to it again.',
      kind: 'call',
      input: { id: Id, detached: Type.Boolean() },
    },
    awaitSilence: {
      description: 'Returns once a process has ended and nothing holds its output open.',
      kind: 'call',
      background: true,
      input: { id: Id },
    },
    watchChanges: { ...watch, description: 'Like `watch`, with each chunk one event as JSON.', output: ByteStream },
    isListening: {
      description: 'Tells whether a server has bound a port.',
      kind: 'call',
      input: { port: Port },
      output: Type.Boolean(),
    },
    connect: {
      description: 'Connects to a port on loopback, and gives the bytes that come back.',
      kind: 'stream',
      input: { port: Port, outgoing },
      output: ByteStream,
    },
    listen: {
      description: 'Listens on loopback until `unlisten` or the session’s end, and gives the port.',
      kind: 'resource',
      input: { port: PortOrAny, anyUser },
      output: Port,
    },
    accept: {
      description: 'Waits for the next connection. The caller asks, so a host can never open one unasked.',
      kind: 'stream',
      background: true,
      input: { port: listener, outgoing },
      output: ByteStream,
    },
    unlisten: { description: 'Stops listening.', kind: 'call', input: { port: listener } },
    listRefusals: {
      description: 'Lists what a jail’s relays refused while no gateway ran.',
      kind: 'call',
      input: {},
      output: Type.Array(Refusal),
    },
    isInUse: {
      description: 'Tells whether the sandbox has a process, or a caller that is not only looking.',
      kind: 'call',
      input: {},
      output: Type.Boolean(),
    },
    shutdown: { description: 'Ends every process of the sandbox, then the host.', kind: 'call', input: {} },
  },
};
