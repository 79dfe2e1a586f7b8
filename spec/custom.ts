import Type from 'typebox';
import { approvalFields } from './approvals.ts';
import { type Constructor, callback, field, handle, named, optional, shape } from './schema.ts';
import { Name, Path } from './values.ts';

const byId = 'input: { id: string; signal: AbortSignal | undefined }';
const transform = callback('(input: { transformations: readonly RequestTransformation[] }) => PromiseLike<unknown>');

const CustomProcess = named(
  'CustomProcess',
  'A process on a machine, with its streams as exact bytes.',
  shape({
    stdin: optional(
      handle('WritableStream<Uint8Array>'),
      'Its input. Without it, the sandbox is driven through sh even where there is Node.',
    ),
    stdout: field(handle('AsyncIterable<Uint8Array>'), 'Its output.'),
    stderr: field(handle('AsyncIterable<Uint8Array>'), 'Its error output.'),
    wait: field(callback('() => PromiseLike<number>'), 'Gives its exit code, or rejects if the link is lost.'),
    kill: optional(callback('() => unknown'), 'Lets go of it. Nothing relies on this reaching the process.'),
  }),
);

export const CustomMachine = named(
  'CustomMachine',
  'The container, virtual machine or directory of one sandbox.',
  shape({
    spawn: field(
      callback(
        "(input: { argv: readonly [string, ...string[]] }) => import('node:child_process').ChildProcess | CustomProcess | PromiseLike<import('node:child_process').ChildProcess | CustomProcess>",
        CustomProcess,
      ),
      'Starts `sh` there with these arguments. Gives a child process with three pipes, or the streams of one.',
    ),
    destroy: field(callback('() => PromiseLike<unknown>'), 'Removes it, running or stopped.'),
    stop: optional(
      callback('() => PromiseLike<unknown>'),
      'Halts it and keeps its files, also if it is stopped. Without it, a stop only ends the sandbox’s processes.',
    ),
    start: optional(
      callback('(input: { signal: AbortSignal | undefined }) => PromiseLike<unknown>'),
      'Undoes `stop`. It is called for each `resume`, so also when the machine is running.',
    ),
    root: optional(
      Path,
      'An existing directory there to work in. Default: a new one in the account’s state directory.',
    ),
    readFile: optional(
      callback('(input: { path: string }) => PromiseLike<ReadableStream<Uint8Array> | undefined>'),
      'Reads a file, or gives `undefined` if there is none. Used in place of sh.',
    ),
    writeFile: optional(
      callback('(input: { path: string; content: ReadableStream<Uint8Array> }) => PromiseLike<unknown>'),
      'Writes a file. Used where processes have no `stdin`, and needed for `env` there.',
    ),
    connect: optional(
      callback("(input: { port: number }) => PromiseLike<import('node:stream').Duplex>"),
      'Connects to a port on its loopback. It gives `ports` to a sandbox that is driven through sh.',
    ),
    setNetworkPolicy: optional(
      callback('(input: { policy: NetworkPolicy }) => PromiseLike<unknown>'),
      'Enforces a policy. Needed for `networkPolicy`.',
    ),
    setRequestTransformations: optional(transform, 'Replaces the transformations. Needed for `brokering`.'),
    addRequestTransformations: optional(transform, 'Adds transformations. Needed for `brokering`.'),
  }),
);

const claim = (what: string): ReturnType<typeof optional> => optional(Type.Boolean(), what);

export const customConstructors: Record<string, Constructor> = {
  defineProvider: {
    description: 'A provider of your own: the life of a machine, and a way to start a process on it.',
    options: named(
      'ProviderDefinition',
      'The options of `defineProvider`.',
      shape({
        name: field(Name, 'Its kind, such as `docker`.'),
        create: field(
          callback(`(${byId}) => PromiseLike<CustomMachine>`, CustomMachine),
          'Makes a running machine. If the id is taken, it throws `AlreadyExists` or `EEXIST`.',
        ),
        find: optional(
          callback(`(${byId}) => PromiseLike<CustomMachine | undefined>`),
          'Finds a machine without starting it. Without it, `resume`, `stop` and `destroy` by id are `Unsupported`.',
        ),
        list: optional(
          callback(
            "(input: { signal: AbortSignal | undefined }) => PromiseLike<readonly { id: string; status?: 'running' | 'stopped' | undefined }[]>",
          ),
          'Lists the machines. Each that is not `stopped` is asked for its sandbox’s status. Without it, `list` is `Unsupported`.',
        ),
        capabilities: optional(
          shape({
            isolation: claim('Its machines cannot reach the caller’s.'),
            ports: claim('Every machine has Node or `connect`. Default: found out for each sandbox.'),
            networkPolicy: claim('Its machines have `setNetworkPolicy`. A new sandbox then gets `deny-all`.'),
            brokering: claim('Its machines have both calls for request transformations.'),
          }),
          'What every one of its sandboxes can do.',
        ),
        ...approvalFields,
      }),
    ),
  },
};
