import { createJustBashSandbox } from '@ai-sdk/sandbox-just-bash';
import { describe, expect, test } from 'vitest';
import { createWorkspace, hostRepository } from '../../core/index.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { bench } from '../../core/workspace/fixtures/repository.ts';
import { fromHarnessProvider, fromHarnessSession, toHarnessProvider } from './index.ts';
import { overlay } from './lease.ts';

const { provider: local, repository } = bench();
const errorOf = async (pending) => (await pending)._unsafeUnwrapErr();
const ours = toHarnessProvider(local);

describe('a provider with real processes', () => {
  test('creates, stops, resumes and destroys, and claims no policy that it would refuse', async () => {
    const provider = fromHarnessProvider(ours);
    const first = await unwrap(provider.create({ id: 'one', env: { V: 'é' } }));
    expect(first.capabilities).toMatchObject({ ports: true, networkPolicy: false, brokering: false });
    await unwrap(first.exec({ command: 'printf "$V" >kept' }));
    expect((await errorOf(provider.create({ id: 'one' }))).code).toBe('AlreadyExists');
    await unwrap(first.stop());
    expect(await unwrap(local.list())).toMatchObject([{ status: 'stopped' }]);
    const second = await unwrap(fromHarnessProvider(ours).resume({ id: 'one' }));
    expect((await unwrap(second.exec({ command: 'cat kept' }))).stdout).toBe('é');
    await unwrap(second.destroy());
    expect((await errorOf(provider.resume({ id: 'one' }))).code).toBe('NotFound');
    expect((await errorOf(provider.list())).code).toBe('Unsupported');
    expect((await errorOf(provider.create({ network: { mode: 'deny-all' } }))).code).toBe('Unsupported');
    expect(await unwrap(local.list())).toEqual([]);
  });

  test('a look-up that fails on the network does not let a failed create destroy the sandbox with that id', async () => {
    const first = await unwrap(fromHarnessProvider(ours).create({ id: 'work' }));
    const resumeSession = () => Promise.reject(new TypeError('fetch failed', { cause: { code: 'ECONNRESET' } }));
    const template = { prepare: () => Promise.reject(new Error('no')) };
    const failed = await errorOf(fromHarnessProvider({ ...ours, resumeSession }).create({ id: 'work', template }));
    expect([failed.message, (await unwrap(local.list())).length]).toEqual([expect.stringMatching(/fetch failed/), 1]);
    await unwrap(first.destroy());
  });

  test('passes policies, transformations and ports on', async () => {
    const seen = [];
    const note = async (value) => void seen.push(value);
    const createSession = async (options) => ({
      ...(await ours.createSession(options)),
      setNetworkPolicy: note,
      addRequestTransformations: note,
    });
    const provider = fromHarnessProvider({ ...ours, createSession });
    const sandbox = await unwrap(
      provider.create({ ports: [0], network: { mode: 'custom', allowedHosts: ['a.test'] } }),
    );
    const rule = { match: { host: 'a.test', path: { startsWith: '/v1' } }, transform: { headers: { key: 'k' } } };
    await unwrap(sandbox.addRequestTransformations({ transformations: [rule] }));
    for (const host of ['a.test:443', '@npm']) {
      const policy = { mode: 'custom', allowedHosts: [host] };
      expect((await errorOf(sandbox.setNetworkPolicy({ policy }))).message).toContain('no host with a port');
    }
    expect(seen).toEqual([{ mode: 'custom', allowedHosts: ['a.test'] }, [rule]]);
    expect((await errorOf(sandbox.setRequestTransformations({ transformations: [] }))).code).toBe('Unsupported');

    const server = `require('http').createServer((_, r) => r.end('hi')).listen(0, '127.0.0.1', function () { console.log(String(this.address().port)) })`;
    const child = await unwrap(sandbox.spawn({ argv: ['node', '-e', server] }));
    const port = Number(Buffer.from((await child.stdout.getReader().read()).value));
    expect(await (await fetch((await unwrap(sandbox.endpoint({ port }))).url)).text()).toBe('hi');
    await unwrap(sandbox.destroy());
  });

  test('a session’s own spawn streams, takes input and is killed, and outlives the sandbox over it', async () => {
    const session = await ours.createSession();
    const { spawn, readFile, writeFile } = session;
    const sandbox = await fromHarnessSession({ spawn, readFile, writeFile });
    const child = await unwrap(sandbox.spawn({ command: 'head -c 2; exec sleep 600', stdin: Uint8Array.of(0, 255) }));
    expect([...(await child.stdout.getReader().read()).value]).toEqual([0, 255]);
    await unwrap(child.kill());
    expect(await unwrap(child.wait())).toMatchObject({ exitCode: 143 });
    await unwrap(sandbox.destroy());
    expect((await session.run({ command: `kill -0 ${child.pid}` })).exitCode).toBe(1);
    await session.destroy();
  });
});

describe('just-bash', () => {
  const provider = fromHarnessProvider(createJustBashSandbox());

  test('runs commands and keeps files', async () => {
    const sandbox = await unwrap(provider.create({ env: { A: 'a' } }));
    await unwrap(sandbox.writeFile({ path: 'deep/bin', content: Uint8Array.of(0, 255) }));
    await unwrap(sandbox.rename({ from: 'deep/bin', to: 'deep/moved' }));
    expect([...(await unwrap(sandbox.readFile({ path: 'deep/moved' })))]).toEqual([0, 255]);
    const result = await unwrap(sandbox.exec({ command: 'echo $A$B; ls; exit 3', cwd: 'deep', env: { B: 'b' } }));
    expect(result).toMatchObject({ outcome: 'exited', exitCode: 3, stdout: 'ab\nmoved\n' });
    expect(await unwrap(sandbox.exec({ command: 'sleep 5', timeoutMs: 50 }))).toMatchObject({ outcome: 'timedOut' });
    await unwrap(sandbox.makeDirectory({ path: 'deep/more' }));
    await unwrap(sandbox.remove({ path: 'deep/moved' }));
    expect(await unwrap(sandbox.listDirectory({ path: 'deep' }))).toMatchObject([{ name: 'more', type: 'directory' }]);
    expect((await errorOf(sandbox.readFile({ path: 'missing' }))).code).toBe('NotFound');
    await unwrap(sandbox.destroy());
  });

  test('keeps to maxOutputLength as a session again', async () => {
    const session = await toHarnessProvider(provider).createSession();
    expect(await session.run({ command: 'echo hello; echo e >&2', maxOutputLength: 2 })).toEqual({
      exitCode: 0,
      stdout: 'he',
      stderr: 'e\n',
      stdoutLength: 6,
      stderrLength: 2,
    });
    await session.destroy();
  });

  test('claims no ports, even if its session has some', async () => {
    const inner = createJustBashSandbox();
    const createSession = async () => overlay(await inner.createSession(), { ports: [3000] });
    const sandbox = await unwrap(fromHarnessProvider({ providerId: 'emulated', createSession }).create());
    expect(sandbox.capabilities.ports).toBe(false);
    await unwrap(sandbox.destroy());
  });

  test('says why it has no processes, workspaces or resume, and is disposed of quietly', async () => {
    const warnings = [];
    process.on('warning', ({ message }) => warnings.push(message));
    const sandbox = await unwrap(provider.create());
    const workspace = createWorkspace({ source: hostRepository({ path: repository() }) });
    for (const pending of [sandbox.spawn({ command: 'true' }), workspace.open({ sessionId: 'a', sandbox })]) {
      const { code, message } = await errorOf(pending);
      expect([code, message]).toEqual(['Unsupported', expect.stringMatching(/no real processes/)]);
    }
    expect((await errorOf(provider.resume({ id: sandbox.id }))).code).toBe('Unsupported');
    await sandbox[Symbol.asyncDispose]();
    await new Promise(setImmediate);
    expect(warnings).toEqual([]);
  });
});
