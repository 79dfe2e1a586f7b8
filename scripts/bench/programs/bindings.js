// Prints the times of a binding's calls, beside the core's and beside those of the framework's own local provider.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { local } from 'sandbay';
import { interleave, timed } from '../sample.js';
import { must, withSandbox } from './sandbox.js';

const path = join(tmpdir(), 'small');
const content = randomBytes(4096);
writeFileSync(path, content);

/** Each gives the exit code of `true`, and the bytes of the file. */
const coreCalls = (sandbox, command) => ({
  run: async () => (await must(sandbox.exec(command))).exitCode,
  read: () => must(sandbox.readFile({ path })),
});

const frameworks = {
  async 'ai-sdk'() {
    const { toHarnessProvider } = await import('sandbay/ai-sdk');
    const session = await toHarnessProvider(local()).createSession();
    const ours = {
      run: async () => (await session.run({ command: 'true' })).exitCode,
      read: () => session.readBinaryFile({ path }),
    };
    return { command: { command: 'true' }, ours, close: () => session.destroy() };
  },

  async tanstack() {
    const { toSandboxProvider } = await import('sandbay/tanstack');
    const { localProcessSandbox } = await import('@tanstack/ai-sandbox-local-process');
    const handles = [await toSandboxProvider(local()).create({}), await localProcessSandbox().create({})];
    for (const handle of handles) await handle.fs.write('/workspace/small', content);
    const [ours, peer] = handles.map((handle) => ({
      run: async () => (await handle.process.exec('true')).exitCode,
      read: () => handle.fs.readBytes('/workspace/small'),
    }));
    return { command: { command: 'true' }, ours, peer, close: () => Promise.all(handles.map((one) => one.destroy())) };
  },

  async effect(sandbox) {
    const { Effect, FileSystem, ManagedRuntime } = await import('effect');
    const { ChildProcess, ChildProcessSpawner } = await import('effect/process');
    const NodeServices = await import('@effect/platform-node/NodeServices');
    const { Sandbox } = await import('sandbay/effect');
    const runtimes = [Sandbox.layerServices(Sandbox.make(sandbox)), NodeServices.layer].map((layer) =>
      ManagedRuntime.make(layer),
    );
    const run = Effect.flatMap(ChildProcessSpawner.ChildProcessSpawner, (spawner) =>
      spawner.exitCode(ChildProcess.make('true')),
    );
    const read = Effect.flatMap(FileSystem.FileSystem, (fs) => fs.readFile(path));
    const [ours, peer] = runtimes.map((runtime) => ({
      run: () => runtime.runPromise(run),
      read: () => runtime.runPromise(read),
    }));
    return { command: { argv: ['true'] }, ours, peer, close: () => Promise.all(runtimes.map((one) => one.dispose())) };
  },
};

function compare(samples, call, ours, floor) {
  const side = (calls) => async () => {
    let result;
    const time = await timed(async () => {
      result = await calls[call]();
    });
    assert(call === 'run' ? result === 0 : content.equals(result));
    return time;
  };
  return interleave(samples, { ours: side(ours), floor: side(floor) });
}

await withSandbox(async (sandbox) => {
  const { command, ours, peer, close } = await frameworks[process.argv[2]](sandbox);
  try {
    const core = coreCalls(sandbox, command);
    const figures = { run: await compare(100, 'run', ours, core), read: await compare(300, 'read', ours, core) };
    if (peer) {
      figures.peerRun = await compare(100, 'run', ours, peer);
      figures.peerRead = await compare(300, 'read', ours, peer);
      const held = Buffer.alloc(2 ** 30, content);
      figures.peerRunLarge = await compare(20, 'run', ours, peer);
      assert(process.memoryUsage.rss() > held.length, 'The held memory is not resident.');
    }
    console.log(JSON.stringify(figures));
  } finally {
    await close();
  }
});
