import Type, { type TOptional, type TSchema } from 'typebox';
import { AgentPreset } from './agents.ts';
import { ImageName } from './container.ts';
import { ResourceLimits } from './resources.ts';
import { field, named, optional, secret, shape } from './schema.ts';
import { EnvName, Line, Name, Path, Port, Text } from './values.ts';

interface Key {
  /** The flag that stands for it. */
  flag: string;
  /** What help shows for the flag's value. A switch has none. */
  value?: string;
  /** What a project file gets by it. It completes "This file would …", and the value follows. */
  grants: string;
}

const key = (schema: TSchema, description: string, more: Key): TOptional<TSchema> =>
  optional({ ...schema, ...more }, description);

const Lines = Type.Array(Line);
const Paths = Type.Array(Path);
const Variables = secret(Type.Union([Type.Array(Name), Type.Record(Type.String(), Text, { propertyNames: EnvName })]));

export const RunPlan = named(
  'RunPlan',
  'What a run starts from, and what it may reach. It is the content of `sandbay.json`, and each key has a flag.',
  shape({
    image: key(ImageName, 'Run in a container of this image, on Docker or else on Podman.', {
      flag: 'image',
      value: '<image>',
      grants: 'use a container in place of a jail, and pull its image with your logins',
    }),
    setup: key(Type.Union([Name, Type.Array(Name)]), 'Prepare the checkout with this shell command, once.', {
      flag: 'setup',
      value: '<command>',
      grants: 'run, with the internet and your registries in reach',
    }),
    setupEnv: key(Variables, 'Set a variable for set-up, or pass your own.', {
      flag: 'setup-env',
      value: '<NAME[=value]>',
      grants: 'give set-up the variable',
    }),
    agent: key(Line, 'Run claude, codex, pi, gemini or opencode. The words after -- are its prompt.', {
      flag: 'agent',
      value: '<name>',
      grants: 'run the agent',
    }),
    agentArgs: key(Type.Array(Name), 'Give the agent an argument of its own, as in --agent-arg=--model=opus.', {
      flag: 'agent-arg',
      value: '<word>',
      grants: 'give the agent the argument',
    }),
    agentPresets: key(Type.Record(Type.String(), AgentPreset), 'Define an agent of your own.', {
      flag: 'agent-preset',
      value: '<name=json>',
      grants: 'define the agent',
    }),
    check: key(Name, 'The shell command that judges each attempt of `try`, such as the tests.', {
      flag: 'check',
      value: '<command>',
      grants: 'judge attempts by running',
    }),
    ref: key(Line, 'The branch, tag or commit to start from. Default: HEAD.', {
      flag: 'ref',
      value: '<ref>',
      grants: 'start from',
    }),
    dirty: key(Type.Boolean(), 'Start from the files as they are now, with uncommitted changes.', {
      flag: 'dirty',
      grants: 'copy your uncommitted changes in',
    }),
    include: key(Paths, 'Also copy this ignored file, folder or glob. It stays out of the patch.', {
      flag: 'include',
      value: '<path>',
      grants: 'copy in',
    }),
    lfsPointers: key(Type.Boolean(), 'Accept pointers in place of the files in Git LFS.', {
      flag: 'lfs-pointers',
      grants: 'leave files in Git LFS as pointers',
    }),
    env: key(Variables, 'Set a variable for the program, or pass your own.', {
      flag: 'env',
      value: '<NAME[=value]>',
      grants: 'give the program the variable',
    }),
    secrets: key(secret(Lines), 'Let the program use your variable NAME with HOST, without seeing it.', {
      flag: 'secret',
      value: '<NAME@HOST>',
      grants: 'send your variable to a host',
    }),
    allowHosts: key(Lines, 'Admit a host, host:port, *.example.com or a group such as @npm.', {
      flag: 'allow-host',
      value: '<host>',
      grants: 'admit the host',
    }),
    allowCidrs: key(Lines, 'Admit addresses on every port, also private ones. A name for one needs --allow-host too.', {
      flag: 'allow-cidr',
      value: '<range>',
      grants: 'admit the addresses',
    }),
    denyCidrs: key(Lines, 'Refuse addresses, whatever admits them.', {
      flag: 'deny-cidr',
      value: '<range>',
      grants: 'refuse the addresses',
    }),
    network: key(Type.Enum(['allow-all', 'deny-all']), 'allow-all (every public address) or deny-all.', {
      flag: 'network',
      value: '<mode>',
      grants: 'set the network to',
    }),
    ports: key(Type.Array(Port), 'Open the sandbox’s server on this port of yours, or on a free one.', {
      flag: 'port',
      value: '<port>',
      grants: 'let the sandbox serve on your port',
    }),
    forward: key(Type.Array(Port), 'Let the sandbox reach this port of yours, such as a database’s.', {
      flag: 'forward',
      value: '<port>',
      grants: 'let the sandbox reach what listens on your port',
    }),
    readable: key(Paths, 'Let the jail read this file or folder of yours.', {
      flag: 'readable',
      value: '<path>',
      grants: 'let the jail read',
    }),
    writable: key(Paths, 'Let the jail read and write this file or folder of yours. What it writes is in no patch.', {
      flag: 'writable',
      value: '<path>',
      grants: 'let the jail read and write',
    }),
    storage: key(Type.Enum(['copied', 'layered']), 'copied, or layered for copies that share their dependencies.', {
      flag: 'storage',
      value: '<kind>',
      grants: 'set the storage to',
    }),
    limits: key(ResourceLimits, 'Limit the sandbox’s commands: memoryMb=2048, cpus=1.5 or processes=512.', {
      flag: 'limit',
      value: '<name=number>',
      grants: 'limit the sandbox to',
    }),
    timeout: key(Type.Union([Line, Type.Number()]), 'End the command after this long: 90, 90s, 5m or 2h.', {
      flag: 'timeout',
      value: '<time>',
      grants: 'end the program after',
    }),
    formatter: key(Type.Boolean(), 'Run the project’s formatter on each file that a tool writes.', {
      flag: 'formatter',
      grants: 'run the project’s formatter after each write',
    }),
  }),
);

export const TrustRecord = named(
  'TrustRecord',
  'The content of a file in `sandbay/trust` of the state directory: the `sandbay.json` that a user has accepted.',
  shape({
    format: field(Type.Literal(1), 'The version of this format.'),
    path: field(Path, 'Where the project file is.'),
    sha256: field(Type.String(), 'The hash of its bytes.'),
    grants: field(Type.Array(Type.String()), 'Its values as `key=value`, with the real path of each path.'),
  }),
);
