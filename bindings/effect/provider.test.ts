import { existsSync } from 'node:fs';
import { Context, Deferred, Effect, Fiber, FileSystem, Path } from 'effect';
import { ChildProcess, ChildProcessSpawner } from 'effect/process';
import { describe, expect, test, vi } from 'vitest';
import { hostRepository } from '../../core/index.ts';
import { attempt, unwrap } from '../../core/support/errors/result.ts';
import { bench, sh } from '../../core/workspace/fixtures/repository.ts';
import { internalsOf } from '../../core/workspace/internals.ts';
import { reasonOf, run } from './fixtures/program.ts';
import { Sandbox, SandboxProvider, Workspace } from './index.ts';

const scratch = bench();
const provider = SandboxProvider.make(scratch.provider);
const statusOf = (id) => Effect.map(provider.list, (all) => all.find((sandbox) => sandbox.id === id)?.status);

describe('the provider', () => {
  test('ensures a labelled sandbox, whose checkout takes a keyed turn once and an update', () =>
    run(function* () {
      const [path, labels] = [scratch.repository(), { service: 'effect' }];
      const first = yield* provider.ensure('task', { labels, idleStopMs: 60_000 });
      const sandbox = yield* provider.ensure('task');
      expect(yield* provider.list({ labels })).toMatchObject([{ id: 'task', root: first.root, labels }]);

      const checkout = yield* Workspace.make({ source: hostRepository({ path }) }).open({ sessionId: 's', sandbox });
      const turn = checkout.spawn({ key: 'turn', detached: true, command: 'echo ran >>log' });
      for (const process of yield* Effect.all([turn, turn])) yield* process.wait;
      const base = sh(path, 'touch new; git add .; git commit -qm New; git rev-parse HEAD');
      expect(yield* checkout.update()).toMatchObject({ moved: [{ to: base }], changed: ['new'] });
      expect([checkout.base, (yield* checkout.exec({ command: 'cat log' })).stdout]).toEqual([base, 'ran\n']);
    }));

  test('serves the platform services, and resumes a stopped sandbox with its id, files and ports', () =>
    run(function* () {
      const service = yield* Effect.provide(SandboxProvider.SandboxProvider, SandboxProvider.layer(scratch.provider));
      const sandbox = yield* service.create({ ports: [4100] });
      const read = Effect.gen(function* () {
        const path = yield* Path.Path;
        return yield* (yield* FileSystem.FileSystem).readFileString(path.join(sandbox.workingDirectory, 'note'));
      });
      yield* Effect.gen(function* () {
        const spawner = yield* ChildProcessSpawner.ChildProcessSpawner;
        yield* spawner.exitCode(ChildProcess.make('sh', ['-c', 'echo hello > note']));
      }).pipe(Effect.provide(Sandbox.layerServices(sandbox)));
      expect(yield* reasonOf(service.create({ id: sandbox.id }))).toBe('AlreadyExistsError');
      yield* sandbox.stop;
      yield* sandbox.stop;

      const resumed = yield* service.resume(sandbox.id);
      expect(resumed).toMatchObject({ id: sandbox.id, workingDirectory: sandbox.workingDirectory, ports: [4100] });
      expect(yield* Effect.provide(read, Sandbox.layerServices(resumed))).toBe('hello\n');
      yield* resumed.destroy;
      yield* resumed.destroy;
      expect(yield* reasonOf(service.resume(sandbox.id))).toBe('NotFoundError');
    }));

  test('runs a template with its own and the caller’s services, and the scope destroys the sandbox', () =>
    run(function* () {
      const Greeting = Context.Service('Greeting');
      const prepare = Effect.gen(function* () {
        yield* (yield* Sandbox.Sandbox).writeFile({ path: 'prepared', content: yield* Greeting });
      });
      const sandbox = yield* provider.createScoped({ template: { name: 'a', identity: '1', prepare } }).pipe(
        Effect.tap((made) => Effect.sync(() => expect(existsSync(`${made.root}/prepared`)).toBe(true))),
        Effect.provideService(Greeting, 'hello'),
        Effect.scoped,
      );
      expect(yield* statusOf(sandbox.id)).toBeUndefined();
    }));

  test('fails with a template’s own error, and leaves nothing', () =>
    run(function* () {
      const template = { prepare: Effect.fail('no compiler') };
      expect(yield* Effect.flip(provider.create({ id: 'failed', template }))).toBe('no compiler');
      expect(yield* statusOf('failed')).toBeUndefined();
    }));

  test('leaves nothing when interrupted, and waits for the template’s finalizers', () =>
    run(function* () {
      const started = yield* Deferred.make();
      const finalized = vi.fn();
      const prepare = Deferred.succeed(started, undefined).pipe(
        Effect.andThen(Effect.never),
        Effect.ensuring(Effect.delay(Effect.sync(finalized), 300)),
      );
      const fiber = yield* Effect.forkChild(provider.create({ id: 'cut', template: { prepare } }));
      yield* Deferred.await(started);
      yield* Fiber.interrupt(fiber);
      expect(finalized).toHaveBeenCalledOnce();
      expect(yield* statusOf('cut')).toBeUndefined();
    }));

  test('destroys a sandbox whose creation succeeds just as it is interrupted', () =>
    run(function* () {
      const created = yield* Deferred.make();
      const create = (input) =>
        attempt(async () => {
          const sandbox = await unwrap(scratch.provider.create(input));
          await new Promise((resolve) => {
            input.signal.addEventListener('abort', resolve);
            Deferred.doneUnsafe(created, Effect.void);
          });
          return sandbox;
        });
      const fiber = yield* Effect.forkChild(SandboxProvider.make({ create }).create({ id: 'late' }));
      yield* Deferred.await(created);
      yield* Fiber.interrupt(fiber);
      expect(yield* statusOf('late')).toBeUndefined();
    }));

  test('refuses a policy that it cannot enforce', () =>
    run(function* () {
      expect(yield* reasonOf(provider.create({ networkPolicy: { _tag: 'DenyAll' } }))).toBe('UnsupportedError');
    }));
});

test('a workspace’s template goes to create as it is', () =>
  run(function* () {
    const workspace = Workspace.make({
      source: hostRepository({ path: scratch.repository() }),
      setup: 'echo built >out',
    });
    const sandbox = yield* provider.createScoped({ template: yield* workspace.template() });
    const checkout = yield* workspace.open({ sessionId: 'fix', sandbox });
    expect((yield* checkout.exec({ command: 'cat out' })).stdout).toBe('built\n');
    expect(yield* checkout.changes()).toHaveLength(0);
  }));

test('closing a scope keeps unread work, and removes the sandbox once the work is read', () =>
  run(function* () {
    const workspace = Workspace.make({ source: hostRepository({ path: scratch.repository() }) });
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    const session = (id, finish) =>
      Effect.gen(function* () {
        const sandbox = yield* provider.createScoped({ id });
        const checkout = yield* workspace.open({ sessionId: 'fix', sandbox });
        yield* checkout.exec({ command: 'echo work > new.txt' });
        yield* finish(checkout);
      }).pipe(Effect.scoped);

    yield* session('unread', () => Effect.void);
    expect(yield* statusOf('unread')).toBe('stopped');
    expect(warn.mock.calls[0][0]).toContain('unread is kept');
    const checkout = yield* workspace.open({
      sessionId: 'fix',
      sandbox: yield* provider.resume('unread'),
      resume: true,
    });
    expect(Buffer.from(yield* checkout.changes()).toString()).toContain('+work');

    yield* session('read', (open) => open.changes());
    expect(yield* statusOf('read')).toBeUndefined();
    warn.mockRestore();
  }));

test('a sandbox that no scope destroys counts as kept, and so does one with a suspended checkout', () =>
  run(function* () {
    const isKept = ({ handle }) => internalsOf(handle).placement.settings.kept === true;
    const [lasting, scoped] = [yield* provider.create(), yield* provider.createScoped()];
    expect([isKept(lasting), isKept(scoped)]).toEqual([true, false]);
    const workspace = Workspace.make({ source: hostRepository({ path: scratch.repository() }) });
    yield* Effect.scoped(workspace.open({ sessionId: 'parked', sandbox: scoped }));
    expect(isKept(scoped)).toBe(true);
  }));
