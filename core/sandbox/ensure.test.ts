import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { defineProvider, unwrap } from '../index.ts';
import { printed } from '../places/link/fixtures/link.ts';
import { caller, eventually, failure, scratchProvider } from '../supervisor/store/fixtures/harness.ts';

test('rivals wait for a preparer in another process, and one of them takes over when it dies', async () => {
  const { provider, directory } = scratchProvider();
  caller(
    directory,
    `const prepare = ({ sandbox }) => sandbox.exec({ command: 'echo $PID > half', env: { PID: String(process.pid) } })
      .then(() => new Promise(() => setInterval(() => {}, 1000)));
    await provider.ensure({ id: 'a', template: { prepare } });`,
  );
  const pid = await eventually(() =>
    Number(/^(\d+)\n/.exec(readFileSync(join(directory, 'a/workspace/half'), 'utf8'))[1]),
  );
  const prepare = vi.fn(({ sandbox }) => sandbox.exec({ command: 'touch whole' }));
  const rivals = [1, 2, 3].map(() => unwrap(provider.ensure({ id: 'a', template: { prepare } })));
  expect((await failure(provider.ensure({ id: 'a', signal: AbortSignal.timeout(200) }))).code).toBe('Aborted');
  expect(prepare).not.toHaveBeenCalled();

  process.kill(pid, 'SIGKILL');
  for (const sandbox of await Promise.all(rivals)) expect(await printed(sandbox, 'ls')).toBe('whole\n');
  expect(prepare).toHaveBeenCalledOnce();
});

test('a rival takes over from a template that failed, and the sandbox counts as kept', async () => {
  const { provider } = scratchProvider();
  let rival;
  const prepare = () => {
    rival = unwrap(provider.ensure({ id: 'a' }));
    throw new Error('No.');
  };
  expect((await failure(provider.ensure({ id: 'a', template: { prepare } }))).code).toBe('TemplateFailed');
  await (await rival)[Symbol.asyncDispose]();
  expect(JSON.parse(readFileSync(join((await rival).root, '../sandbox.json'), 'utf8')).kept).toBe(true);
});

test('a rival waits while a machine has the id and no sandbox, and without `find` nothing is created', async () => {
  const { scratch } = scratchProvider();
  const home = join(scratch, 'machine');
  const env = { PATH: process.env.PATH, HOME: home };
  const machine = { spawn: ({ argv: [sh, ...args] }) => spawn(sh, args, { env }), destroy: async () => {} };
  const booted = Promise.withResolvers();
  let [exists, looks] = [false, 0];
  const create = async () => {
    mkdirSync(home);
    exists = true;
    await booted.promise;
    return machine;
  };
  const find = async () => {
    // More than a race with a removal would be given.
    if (exists && ++looks === 8) booted.resolve();
    return exists ? machine : undefined;
  };
  expect((await failure(defineProvider({ name: 'slow', create }).ensure({ id: 'a' }))).code).toBe('Unsupported');
  expect(exists).toBe(false);

  const [first, second] = await Promise.all(
    [1, 2].map(() => unwrap(defineProvider({ name: 'slow', create, find }).ensure({ id: 'a' }))),
  );
  await printed(first, 'touch shared');
  expect(await printed(second, 'ls')).toBe('shared\n');
  await unwrap(first.destroy());
});
