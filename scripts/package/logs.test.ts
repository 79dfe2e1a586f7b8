// What a release stored must open in every later one. If this fails, mend the code: the fixtures are frozen.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { scratchProvider } from '../../core/supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { thaw } from './frozen.ts';

const fixtures = join(import.meta.dirname, 'fixtures/logs');

test.for(readdirSync(fixtures))('the logs in %s give each process’s result', async (file) => {
  const { provider, directory, scratch } = scratchProvider();
  const sandbox = await unwrap(provider.create({ id: 'a' }));
  thaw(join(fixtures, file), join(directory, 'a/processes'), scratch);
  const listed = await unwrap(sandbox.listProcesses());
  expect(listed).toMatchObject([
    { exit: { outcome: 'exited', exitCode: 3 } },
    { exit: { outcome: 'signaled', exitCode: 137, signal: 'SIGKILL' } },
    { lost: true },
  ]);
  const outputs = listed.map(async ({ id }) => {
    const { stdout, stderr, stdoutOffset } = await unwrap(sandbox.attach({ id }));
    return [stdoutOffset, await text(stdout), await text(stderr)];
  });
  expect(await Promise.all(outputs)).toEqual([
    [0, 'out\n', 'err\n'],
    [8, '', ''],
    [0, 'early\n', ''],
  ]);
});

test.for(readdirSync(fixtures).slice(1))(
  'the keys in %s are taken, also where the output was cleared',
  async (file) => {
    const { provider, directory, scratch } = scratchProvider();
    const sandbox = await unwrap(provider.create({ id: 'a' }));
    thaw(join(fixtures, file), join(directory, 'a/processes'), scratch);
    const input = { key: 'cleared', command: 'echo cleared; kill -9 $$', stdin: 'in', detached: true };
    const { stdout, stdoutOffset, wait } = await unwrap(sandbox.spawn(input));
    expect([stdoutOffset, await text(stdout), (await unwrap(wait())).exitCode]).toEqual([8, '', 137]);
    expect((await sandbox.spawn({ ...input, key: 'first' })).error.code).toBe('AlreadyExists');
  },
);
