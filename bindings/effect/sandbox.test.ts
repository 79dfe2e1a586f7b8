import { existsSync } from 'node:fs';
import { Effect, Fiber, Stream } from 'effect';
import { errAsync } from 'neverthrow';
import { beforeAll, expect, test } from 'vitest';
import { SandboxError as CoreError } from '../../core/index.ts';
import { eventually, isRunning } from '../../core/supervisor/store/fixtures/harness.ts';
import { bench } from '../../core/workspace/fixtures/repository.ts';
import { reasonOf, run } from './fixtures/program.ts';
import { Sandbox, SandboxError, SandboxProvider } from './index.ts';

const scratch = bench();
let sandbox: Sandbox.Sandbox;
beforeAll(async () => {
  sandbox = Sandbox.make(await scratch.sandbox());
});

const firstLine = (stream) =>
  Stream.decodeText(stream).pipe(
    Stream.splitLines,
    Stream.runHead,
    Effect.map((line) => line.value),
  );

test('an operation starts only when it is run, and runs again', () =>
  run(function* () {
    const append = sandbox.exec({ command: 'printf x >> count; cat count' });
    expect((yield* append).stdout).toBe('x');
    expect((yield* append).stdout).toBe('xx');
  }));

test('a stream is byte-exact, and fails with a reason', () =>
  run(function* () {
    const content = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 251));
    yield* sandbox.writeFile({ path: 'bytes', content });
    expect(Buffer.concat(yield* Stream.runCollect(sandbox.readStream({ path: 'bytes' }))).equals(content)).toBe(true);
    expect(yield* reasonOf(Stream.runDrain(sandbox.readStream({ path: 'missing' })))).toBe('NotFoundError');
  }));

test('an interrupted command is gone when the interruption returns', () =>
  run(function* () {
    const fiber = yield* Effect.forkChild(sandbox.exec({ command: 'echo $$ > next; mv next pid; exec sleep 600' }));
    yield* Effect.promise(() => eventually(() => expect(existsSync(`${sandbox.root}/pid`)).toBe(true)));
    const pid = Number(Buffer.from(yield* sandbox.readFile({ path: 'pid' })));
    expect(yield* Effect.promise(() => isRunning(pid))).toBe(true);
    yield* Fiber.interrupt(fiber);
    expect(yield* Effect.promise(() => isRunning(pid))).toBe(false);
  }));

test('an endpoint reaches a scoped server with the request’s headers, once its port is exposed', async () => {
  const script = `const server = require('http').createServer((request, response) => response.end(request.headers.mark));
    server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));`;
  const pid = await run(function* () {
    const server = yield* sandbox.spawn({ argv: [process.execPath, '-e', script] });
    const port = Number(yield* firstLine(server.stdout));
    expect(yield* reasonOf(sandbox.endpoint(port, 'http'))).toBe('NotFoundError');
    const twin = Sandbox.make(sandbox.handle);
    yield* Effect.all([sandbox.exposePorts([port]), twin.exposePorts([4100])], { concurrency: 2 });
    expect(sandbox.ports).toEqual([port, 4100]);
    const { url, headers } = yield* sandbox.endpoint(port, 'http');
    const response = yield* Effect.promise(() => fetch(url, { headers: { ...headers, mark: 'seen' } }));
    expect(yield* Effect.promise(() => response.text())).toBe('seen');
    expect((yield* sandbox.endpoint(port, 'ws')).url).toBe(url.replace('http', 'ws'));
    return server.pid;
  });
  expect(await isRunning(pid)).toBe(false);
});

test('a sandbox without a network layer accepts only the open policy', () =>
  run(function* () {
    yield* sandbox.setNetworkPolicy({ _tag: 'AllowAll' });
    expect(yield* reasonOf(sandbox.setNetworkPolicy({ mode: 'deny-all' }))).toBe('UnsupportedError');
    expect(yield* reasonOf(sandbox.setNetworkPolicy({ _tag: 'Other' }))).toBe('InvalidInputError');
    expect(yield* reasonOf(sandbox.setRequestTransformations([]))).toBe('UnsupportedError');
  }));

test('a reason can be caught by its tag, and keeps its details', () =>
  run(function* () {
    const reason = yield* Effect.catchReason(
      sandbox.readFile({ path: '.' }),
      'SandboxError',
      'IsDirectoryError',
      Effect.succeed,
    );
    expect(reason).toBeInstanceOf(SandboxError.IsDirectoryError);
    expect(reason).toMatchObject({ operation: 'readFile', retryable: false, details: { errno: 'EISDIR' } });
  }));

test('a code that the operation does not declare arrives as FailedError, and says what it was', () =>
  run(function* () {
    const provider = SandboxProvider.make({ list: () => errAsync(new CoreError('NotEmpty', 'It is full.')) });
    expect(yield* Effect.flip(provider.list)).toMatchObject({
      message: 'It is full.',
      reason: { _tag: 'FailedError', details: { code: 'NotEmpty' }, cause: { _tag: 'NotEmptyError' } },
    });
  }));
