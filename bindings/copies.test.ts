import { defineSandbox } from '@tanstack/ai-sandbox';
import { Effect, FileSystem } from 'effect';
import { describe, expect, test, vi } from 'vitest';
import { local } from '../core/index.ts';
import { scene } from '../core/supervisor/confine/fixtures/harness.ts';
import { unwrap } from '../core/support/errors/result.ts';
import { toHarnessProvider } from './ai-sdk/index.ts';
import { Sandbox, SandboxProvider } from './effect/index.ts';
import { toSandboxProvider } from './tanstack/index.ts';

describe.runIf(process.platform === 'linux')('templates and forks through the frameworks', { timeout: 60_000 }, () => {
  test('a template that gives a failed command fails, and is not kept', async () => {
    const provider = scene().provider();
    const command = 'echo no compiler >&2; exit 3';
    const failure = /code 3\.\nno compiler/;
    const harness = toHarnessProvider(provider, {
      template: { identity: 'a', prepare: ({ session }) => session.run({ command }) },
    });
    await expect(harness.createSession()).rejects.toThrow(failure);
    const prepare = Effect.flatMap(Sandbox.Sandbox, (sandbox) => sandbox.exec({ command }));
    const effectful = SandboxProvider.make(provider).create({ template: { identity: 'a', prepare } });
    expect((await Effect.runPromise(Effect.flip(effectful))).message).toMatch(failure);
    const plain = await provider.create({
      template: { identity: 'a', prepare: ({ sandbox }) => sandbox.exec({ command }) },
    });
    expect(plain.error).toMatchObject({ code: 'TemplateFailed', message: expect.stringMatching(failure) });
    expect((await provider.listSnapshots()).value).toEqual([]);
  });

  test('the AI SDK’s shared bootstrap gets the template’s variables, and not the session’s', async () => {
    const options = { env: { TENANT: 'first' }, template: { env: { OWN: 'own' } } };
    const onFirstCreate = (session) => session.run({ command: 'echo "$OWN.$TENANT" > seen' });
    const provider = scene().provider();
    const session = await toHarnessProvider(provider, options).createSession({ identity: 'a', onFirstCreate });
    expect((await session.run({ command: 'cat seen; echo "$OWN.$TENANT"' })).stdout).toBe('own.\n.first\n');
    expect((await provider.listSnapshots()).value).toHaveLength(1);
  });

  test('the AI SDK runs a template and `onFirstCreate` once for an identity', async () => {
    const append = (session, word) => session.run({ command: `echo ${word} >> log` });
    const prepare = vi.fn(({ session }) => append(session, 'template'));
    const onFirstCreate = vi.fn((session) => append(session, 'bootstrap'));
    const provider = toHarnessProvider(scene().provider(), { template: { identity: 'v1', prepare } });
    for (const sessionId of ['one', 'two']) {
      const session = await provider.createSession({ sessionId, identity: 'agent', onFirstCreate });
      expect(await session.readTextFile({ path: 'log' })).toBe('template\nbootstrap\n');
    }
    expect([prepare.mock.calls.length, onFirstCreate.mock.calls.length]).toEqual([1, 1]);
  });

  test('Effect prepares once, and a scope destroys its fork', async () => {
    const provider = SandboxProvider.make(scene().provider());
    let runs = 0;
    const prepare = Effect.flatMap(FileSystem.FileSystem, (fs) => fs.writeFileString('runs', `${++runs}`));
    const template = { identity: 'v1', prepare };
    const program = Effect.gen(function* () {
      yield* provider.create({ id: 'kept', template });
      const fork = yield* (yield* provider.createScoped({ template })).forkScoped();
      const { id } = yield* fork.snapshot();
      return (yield* (yield* provider.createScoped({ snapshot: id })).exec({ command: 'cat runs' })).stdout;
    });
    expect([await Effect.runPromise(Effect.scoped(program)), runs]).toEqual(['1', 1]);
    expect(await Effect.runPromise(provider.list())).toMatchObject([{ id: 'kept' }]);
  });

  test('TanStack forks and restores, and has neither where the provider has not', async () => {
    const { provider, at } = scene();
    const tanstack = toSandboxProvider(provider());
    expect(tanstack.capabilities()).toMatchObject({ snapshots: true, fork: true });
    const handle = await tanstack.create({ id: 'a' });
    await handle.fs.write('/workspace/file', 'early');
    const { id: snapshotId } = await handle.snapshot('mine');
    await handle.fs.write('/workspace/file', 'late');
    await handle.env.set({ KEY: 'set' });
    expect((await (await handle.fork()).process.exec('cat file; echo " $KEY"')).stdout).toBe('late set\n');
    expect(await (await tanstack.restoreSnapshot({ snapshotId })).fs.read('/workspace/file')).toBe('early');
    await tanstack.destroy({ id: 'a' });
    expect((await tanstack.restoreSnapshot({ snapshotId })).id).toBe('a');

    const plain = toSandboxProvider(local({ directory: at('plain') }));
    expect(plain.capabilities()).toMatchObject({ snapshots: false, fork: false });
    expect(plain.restoreSnapshot).toBeUndefined();
  });

  test('TanStack’s own snapshot never rolls back a stopped sandbox, and goes with the sandbox', async () => {
    const { provider } = scene();
    const options = { id: 'agent', provider: toSandboxProvider(provider()) };
    const run = { threadId: 'thread', runId: 'run' };
    const handle = await defineSandbox(options).ensure(run);
    await handle.env.set({ KEY: 'forgotten by a stop' });
    await handle.fs.write('/workspace/work', 'the agent’s');
    expect(await unwrap(provider().listSnapshots())).toMatchObject([{ label: 'after-setup' }]);
    const [{ id }] = await unwrap(provider().list());
    await unwrap(provider().stop({ id }));

    const restarted = defineSandbox({ ...options, provider: toSandboxProvider(provider()) });
    expect(await (await restarted.ensure(run)).fs.read('/workspace/work')).toBe('the agent’s');
    await restarted.destroy(run);
    expect([await unwrap(provider().list()), await unwrap(provider().listSnapshots())]).toEqual([[], []]);
  });
});
