import { getEventListeners } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import * as NodeServices from '@effect/platform-node/NodeServices';
import { Effect, Fiber, Redacted, Stream } from 'effect';
import { ChildProcess, ChildProcessSpawner } from 'effect/process';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { local } from '../../../core/index.ts';
import { finishing, lasting, runFinishing, runLasting } from './fixtures/programs.ts';
import { spawner } from './spawner.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-effect-process-'));
const provider = local({ directory });
// For a longer search: PROPERTY_RUNS=2000 PROPERTY_SEED=7
const search = { numRuns: Number(process.env.PROPERTY_RUNS ?? 40), seed: Number(process.env.PROPERTY_SEED ?? 1) };
const timeout = search.numRuns * 3000;
const { make, pipeTo } = ChildProcess;
let sandbox;

const ours = (effect, target = sandbox) =>
  Effect.runPromise(Effect.provideService(effect, ChildProcessSpawner.ChildProcessSpawner, spawner(target)));
const nodes = (effect) => Effect.runPromise(Effect.provide(effect, NodeServices.layer));
const firstLine = (handle) =>
  Effect.map(Stream.runHead(Stream.splitLines(Stream.decodeText(handle.stdout))), (line) => line.value);
const alive = async (pid) =>
  (await sandbox.exec({ command: `grep -q '^State:.[^Z]' /proc/${pid}/status` })).value.exitCode === 0;
const withJob = make('sleep 60 & echo $!; wait', { shell: true });

beforeAll(async () => {
  vi.stubEnv('SHARED', 'inherited');
  sandbox = (await provider.create({ env: { SHARED: 'inherited' } })).value;
  mkdirSync(join(sandbox.root, 'sub'));
  writeFileSync(join(sandbox.root, 'file'), '');
});

afterAll(async () => {
  vi.unstubAllEnvs();
  for (const { id } of (await provider.list()).value) await provider.destroy({ id });
  rmSync(directory, { recursive: true });
});

const agree = (programs, run) =>
  fc.assert(
    fc.asyncProperty(programs, async (program) => {
      const effect = Effect.timeout(run(program, sandbox.root), '20 seconds');
      const [actual, expected] = await Promise.all([ours(effect), nodes(effect)]);
      expect(actual).toEqual(expected);
    }),
    { ...search, endOnFailure: true, includeErrorInReport: true },
  );

test('random commands and pipelines give what they give on Node', { timeout }, () => agree(finishing, runFinishing));

test('random operations on a handle give what they give on Node', { timeout }, () => agree(lasting, runLasting));

test('a pipeline ends when its last command stops reading', async () => {
  const command = pipeTo(make('yes'), make('head', ['-1']));
  expect(await ours(spawner(sandbox).string(command))).toBe('y\n');
});

test('a pipeline forwards both outputs with `all`, and a relative cwd starts from the root', async () => {
  const both = make('basename "$PWD"; echo err >&2', { shell: true, cwd: 'sub' });
  expect(await ours(spawner(sandbox).lines(pipeTo(both, make('sort'), { from: 'all' })))).toEqual(['err', 'sub']);
});

test('output is still readable once the scope has closed', async () => {
  const handle = await ours(Effect.scoped(Effect.tap(make('seq', ['100000']), (child) => child.exitCode)));
  expect(await ours(Stream.runCount(Stream.splitLines(Stream.decodeText(handle.stdout))))).toBe(100_000);
});

test('interruption returns once the whole tree is gone', async () => {
  const job = Promise.withResolvers();
  const running = Effect.gen(function* () {
    const handle = yield* spawner(sandbox).spawn(withJob);
    job.resolve(yield* firstLine(handle));
    yield* handle.exitCode;
  });
  const fiber = Effect.runFork(Effect.scoped(running));
  expect(await alive(await job.promise)).toBe(true);
  await Effect.runPromise(Fiber.interrupt(fiber));
  expect(await alive(await job.promise)).toBe(false);
});

test('`forceKillAfter` ends a process that ignores the first signal', async () => {
  const program = Effect.gen(function* () {
    const handle = yield* make('trap "" TERM; echo ready; sleep 60', { shell: true });
    yield* firstLine(handle);
    yield* handle.kill({ forceKillAfter: '20 millis' });
    return yield* handle.exitStatus;
  });
  expect(await ours(Effect.scoped(program))).toEqual({ _tag: 'Signaled', signal: 'SIGKILL' });
});

test('an unref’d process outlives its scope and its caller, until the sandbox stops', async () => {
  const caller = (await provider.create({})).value;
  const program = Effect.flatMap(withJob, (handle) => Effect.andThen(handle.unref, firstLine(handle)));
  const job = await ours(Effect.scoped(program), caller);
  await caller.close();
  const next = (await provider.resume({ id: caller.id })).value;
  expect(await alive(job)).toBe(true);
  await next.stop();
  expect(await alive(job)).toBe(false);
});

test('the log of an unref’d process hides a redacted argument', async () => {
  const caller = (await provider.create({})).value;
  const command = make('sh', ['-c', 'sleep 60', Redacted.make('hunter2')]);
  await ours(Effect.scoped(Effect.flatMap(command, (handle) => handle.unref)), caller);
  await caller.stop();
  const next = (await provider.resume({ id: caller.id })).value;
  const [logged] = (await next.listProcesses()).value;
  await next.destroy();
  expect(logged.command).toContain('sleep 60');
  expect(logged.command).not.toContain('hunter2');
});

test.each([
  [make('true', { stdin: 'inherit' }), '`stdin` cannot be "inherit"'],
  [make('true', { stdout: { stream: 'inherit' } }), '`stdout` cannot be "inherit"'],
  [make('true', { stderr: 2 }), '`stderr` cannot be 2'],
  [make('true', { additionalFds: { fd3: { type: 'output' } } }), 'no `fd3`'],
  [pipeTo(make('true'), make('true'), { to: 'fd4' }), 'no `fd4`'],
])('what needs a shared descriptor is refused (%#)', async (command, message) => {
  const { reason } = await ours(Effect.flip(Effect.scoped(command)));
  expect(reason).toMatchObject({ _tag: 'BadArgument', description: expect.stringContaining(message) });
});

test.each([
  make('no-such-program', [Redacted.make('hunter2')]),
  make('true', [Redacted.make('hunter2\0')]),
  make('true', { env: { KEY: Redacted.make('hunter2\0') } }),
])('an error never shows a redacted value (%#)', async (command) => {
  expect(inspect(await ours(Effect.flip(Effect.scoped(command))), { depth: 9 })).not.toContain('hunter2');
});

test('a process that nobody waits for leaves no listener on its signal', async () => {
  const { signal } = new AbortController();
  const child = (await sandbox.spawn({ argv: ['cat'], signal })).value;
  expect(getEventListeners(signal, 'abort')).toHaveLength(1);
  await child.closeStdin();
  await expect.poll(() => getEventListeners(signal, 'abort'), { timeout: 10_000 }).toEqual([]);
});
