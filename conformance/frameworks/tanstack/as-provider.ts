// Presents TanStack's interface to the conformance suite. Written by hand, so that it cannot undo a mapping's mistake.
import { constants } from 'node:os';
import type { SandboxFs, SandboxHandle, SandboxProvider, SpawnHandle } from '@tanstack/ai-sandbox';
import type * as sandbay from '../../../core/index.ts';
import { SandboxError } from '../../../core/index.ts';
import { calling, chunksOf, endpointAt, execBySpawn, found, shellLine, waitWithin } from '../../support/adapting.ts';
import { holds } from '../../support/assert.ts';
import { Inexpressible, partly } from '../../support/partly.ts';
import { allText } from '../../support/streams.ts';

/** Gives the path by which the provider knows a real one. */
type Locate = (path: string) => string;

const signals: Readonly<Record<string, number>> = { ...constants.signals };

const toBytes = (text: AsyncIterable<string>): ReadableStream<Uint8Array> =>
  ReadableStream.from(text).pipeThrough(new TextEncoderStream());

async function feed({ stdin }: SpawnHandle, content: sandbay.Content): Promise<void> {
  await stdin.write(await allText(chunksOf(content)));
  await stdin.end();
}

function commands({ process }: SandboxHandle, at: Locate): Partial<sandbay.Sandbox> {
  const spawn: sandbay.Sandbox['spawn'] = ({ cwd, env, signal, stdin, timeoutMs, ...command }) =>
    calling(() => process.spawn(shellLine(command), { cwd: cwd && at(cwd), env, signal }), signal).map((child) => {
      // A command may leave its input unread.
      if (stdin !== undefined) feed(child, stdin).catch(() => {});
      const kill: sandbay.SandboxProcess['kill'] = ({ killSignal } = {}) =>
        calling(() => child.kill(killSignal === undefined ? undefined : signals[killSignal]));
      const wait = () =>
        calling(() => child.wait(), signal).map((exitCode) => partly<sandbay.Exit>('Exit', { exitCode }));
      return partly<sandbay.SandboxProcess>('SandboxProcess', {
        pid: child.pid,
        stdout: toBytes(child.stdout),
        stderr: toBytes(child.stderr),
        wait: waitWithin({ wait, kill }, timeoutMs),
        kill,
      });
    });
  const exec: sandbay.Sandbox['exec'] = (input) => {
    const { cwd, env, signal, stdin, timeoutMs } = input;
    if ((stdin ?? timeoutMs) !== undefined) return execBySpawn(spawn, { ...input, stdin: stdin ?? '' });
    return calling(() => process.exec(shellLine(input), { cwd: cwd && at(cwd), env, signal }), signal).map((result) =>
      partly<sandbay.ExecResult>('ExecResult', result),
    );
  };
  return { spawn, exec };
}

/** Events have the types of Node's `fs.watch`, so only a look tells whether a name came or went. */
async function watch(fs: SandboxFs, path: string): Promise<ReadableStream<sandbay.WatchEvent>> {
  let queue: ReadableStreamDefaultController<{ type: string; path: string }> | undefined;
  const events = new ReadableStream<{ type: string; path: string }>({
    start: (controller) => {
      queue = controller;
    },
    cancel: () => {
      queue = undefined;
      return watcher.stop();
    },
  });
  const watcher = await found('fs.watch', fs.watch)(path, (event) => queue?.enqueue(event));
  const typeOf = async (event: { type: string; path: string }): Promise<sandbay.WatchEvent['type']> => {
    if (event.type === 'change') return 'update';
    return (await fs.exists(event.path)) ? 'create' : 'remove';
  };
  return events.pipeThrough(
    new TransformStream({
      transform: async (event, out) => out.enqueue({ type: await typeOf(event), path: event.path }),
    }),
  );
}

const virtualRoot = '/workspace';

/** The contract does not say how a call fails, so only a look tells that its path was missing. */
const read = (fs: SandboxFs, path: string): Promise<Uint8Array> =>
  fs.readBytes(path).catch(async (error) => {
    if (SandboxError.isInstance(error) || (await fs.exists(path))) throw error;
    return found<Uint8Array>(path, undefined);
  });

function files({ fs }: SandboxHandle, at: Locate): Partial<sandbay.Sandbox> {
  return {
    readFile: ({ path }) => calling(() => read(fs, at(path))),
    writeFile: ({ path, content }) => {
      if (typeof content !== 'string' && !(content instanceof Uint8Array))
        throw new Inexpressible('a stream as content');
      return calling(() => fs.write(at(path), content));
    },
    listDirectory: ({ path }) =>
      calling(() => fs.list(at(path))).map((entries) =>
        entries.map(({ name, type }) => ({ name, type: type === 'dir' ? 'directory' : type })),
      ),
    makeDirectory: ({ path }) => calling(() => fs.mkdir(at(path))),
    remove: ({ path }) => calling(() => fs.remove(at(path))),
    rename: ({ from, to }) => calling(() => fs.rename(at(from), at(to))),
    watch: ({ path }) => calling(() => watch(fs, at(path))),
  };
}

async function asSandbox(handle: SandboxHandle, foreign: boolean): Promise<sandbay.Sandbox> {
  const { capabilities } = handle;
  const root = handle.workspaceRoot ?? (await rootOf(handle));
  // The contract promises only that file calls and `cwd` take the virtual root. Sandbay also takes the real one.
  const at: Locate = (path) =>
    foreign && `${path}/`.startsWith(`${root}/`) ? virtualRoot + path.slice(root.length) : path;
  const claimed = (name: 'fork' | 'snapshots'): void => {
    if (!capabilities[name]) throw new Inexpressible(`the \`${name}\` capability`);
  };
  return partly<sandbay.Sandbox>('Sandbox', {
    ...commands(handle, at),
    ...files(handle, at),
    id: handle.id,
    provider: handle.provider,
    root,
    capabilities: partly<sandbay.Capabilities>('Capabilities', {
      ports: capabilities.ports,
      watch: handle.fs.watch !== undefined,
    }),
    endpoint: ({ port }) => calling(async () => endpointAt(await handle.ports.connect(port))),
    fork: () =>
      calling(async () => {
        claimed('fork');
        return asSandbox(await found('fork', handle.fork).call(handle), foreign);
      }),
    snapshot: () =>
      calling(async () => {
        claimed('snapshots');
        const { id } = await found('snapshot', handle.snapshot).call(handle);
        return partly<sandbay.Snapshot>('Snapshot', { id });
      }),
    destroy: () => calling(() => handle.destroy()),
  });
}

/** Commands start in the root. The suite gets no handle if this fails, so nothing else would destroy it. */
async function rootOf(handle: SandboxHandle): Promise<string> {
  try {
    const result = await handle.process.exec('pwd');
    holds('`pwd`', result.stdout.startsWith('/'), 'an absolute path', result);
    return result.stdout.trimEnd();
  } catch (error) {
    await handle.destroy();
    throw error;
  }
}

export const asProvider = (provider: SandboxProvider, foreign = false): sandbay.Provider =>
  partly<sandbay.Provider>('Provider', {
    name: provider.name,
    create: ({ id, env, snapshot: snapshotId, signal } = {}) =>
      calling(async () => {
        const handle = await (snapshotId === undefined
          ? provider.create({ id, env, signal })
          : found('restoreSnapshot', provider.restoreSnapshot).call(provider, { snapshotId, env, signal }));
        return asSandbox(handle, foreign);
      }, signal),
    resume: ({ id }) => calling(async () => asSandbox(found(id, await provider.resume({ id })), foreign)),
  });
