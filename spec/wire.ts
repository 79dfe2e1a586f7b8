import Type from 'typebox';
import { errors } from './errors.ts';
import { summaryFields } from './operations/processes.ts';
import { field, named, optional, shape } from './schema.ts';
import { Count, Env, Id, IdleTime, Milliseconds, Path } from './values.ts';

export const WireError = named(
  'WireError',
  'A failure, as it crosses the wire.',
  shape({
    code: Type.Enum(Object.keys(errors)),
    message: Type.String(),
    errno: optional(Type.String(), 'The operating system’s name for it.'),
    capability: optional(Type.String(), 'The capability that is lacking.'),
    outcome: optional(Type.Literal('lost'), 'Nobody saw the process end.'),
  }),
);

const payload = {
  value: optional(Type.Unknown(), 'The JSON part.'),
  streams: optional(Type.Record(Type.String(), Count), 'The stream that carries each field of bytes.'),
};

const received = field(Count, 'How many frames of this session have arrived, so that the rest are sent again.');

const WallMark = named(
  'WallMark',
  'What must stay true of a path outside a jail, for its wall to hold.',
  shape({
    path: Path,
    identity: optional(Type.String(), 'Tells the file from one that takes its place.'),
    forbidden: optional(Type.String(), 'Or else a regular expression that its text must not match.'),
  }),
);

export const wireMessages = [
  named('WallMarks', 'What the guard of a jail watches.', Type.Array(WallMark)),
  named(
    'HostSettings',
    'What a host is started with.',
    shape({
      root: Path,
      token: field(Id, 'Marks the sandbox’s processes.'),
      scratch: field(Path, 'A private directory for the host’s own files.'),
      logs: optional(Path, 'Where the logs of detached processes stay. Default: in `scratch`.'),
      useStamp: optional(Path, 'A directory whose time of modification it keeps at that of the last use.'),
      idleStopMs: optional(IdleTime, 'How long it stays for its variables alone. Default: for ever.'),
      contained: optional(Type.Boolean(), 'It runs in a container of the sandbox’s own, under an init process.'),
      group: optional(
        shape({ members: Count, memoryEvents: Type.Optional(Count) }),
        'For a sandbox with limits: the descriptors of `cgroup.procs` of its commands’ group, and of `memory.events`.',
      ),
      gateway: Type.Optional(
        field(
          shape({ port: Type.Integer(), redirectPort: Type.Optional(Type.Integer()), socket: Type.Optional(Path) }),
          'The ports to relay to the gateway’s socket: the proxy’s, and the one that all other TCP is sent to. Without a socket, the gateway opens a pipe to the host.',
        ),
      ),
    }),
  ),
  named(
    'Hello',
    'The caller’s first frame on a pipe.',
    shape({
      session: field(Id, 'Names this caller across reconnects.'),
      received: optional(received, 'Present on a reconnect: how many frames have arrived.'),
      graceMs: field(Milliseconds, 'How long the session outlives a broken pipe.'),
      baseEnv: field(Env, 'Variables for this session’s commands.'),
      env: field(Env, 'Variables for the host to hold for every session.'),
      looking: optional(Type.Boolean(), 'The session is only for a check, and is no use of the sandbox.'),
    }),
  ),
  named(
    'Welcome',
    'The host’s first frame on a pipe.',
    shape({
      received,
      envNames: Type.Array(Type.String()),
      redirected: optional(Type.Boolean(), 'It relays the TCP of programs that ignore proxies.'),
    }),
  ),
  named(
    'ProcessRecord',
    'What the host stores of a detached process, as `process.json` beside its output.',
    shape({ format: field(Type.Literal(1), 'The version of this format.'), ...summaryFields }),
  ),
  named(
    'ProcessKey',
    'What the host stores before it starts a process that has a key, as `key.json`.',
    shape({
      format: field(Type.Literal(1), 'The version of this format.'),
      request: field(Type.String(), 'A SHA-256 of what was asked to run, less its variables.'),
      startedAt: summaryFields.startedAt,
    }),
  ),
  named('CallMessage', 'A request.', shape({ operation: Type.String(), ...payload })),
  named('ReplyMessage', 'The answer to a request.', shape({ error: Type.Optional(WireError), ...payload })),
];
