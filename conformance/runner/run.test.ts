import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { okAsync, ResultAsync } from 'neverthrow';
import { afterAll, afterEach, expect, it } from 'vitest';
import { local } from '../../core/index.ts';
import { cases } from '../cases/index.ts';
import { runConformance } from '../index.ts';
import { partly } from '../support/partly.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-runner-'));
const provider = local({ directory });
afterEach(async () => expect((await provider.list())._unsafeUnwrap()).toEqual([]));
afterAll(() => rmSync(directory, { recursive: true, force: true }));

const broken = (flaw) => ({
  ...provider,
  create: (input) => provider.create(input).map((s) => ({ ...s, ...flaw(s) })),
});
const offers = {
  'Provider.create': ['id'],
  'Sandbox.exec': ['command', 'cwd', 'env'],
  'Sandbox.destroy': [],
  'Sandbox.readFile': ['path'],
  'Sandbox.writeFile': ['path', 'content'],
};
const emptyRead = () => ({ readFile: () => okAsync(new Uint8Array()) });

it('fails a case that hangs, and destroys the sandbox that it made', async () => {
  const hanging = broken(() => ({ stop: () => new ResultAsync(new Promise(() => {})) }));
  const { results } = await runConformance({ provider: hanging, filter: ['ports.resume'], timeoutMs: 4000 });
  expect(results).toMatchObject([{ status: 'failed', message: expect.stringContaining('within 4000 ms') }]);
});

it('leaves out the cases that declared capabilities rule out, and fails a declaration that is wrong', async () => {
  const filter = ['capabilities.isolation', 'isolation.links'];
  const run = async (isolation) =>
    (await runConformance({ provider, filter: [...filter, 'exec.result'], capabilities: { isolation } })).results;
  expect(await run(false)).toMatchObject([{ id: 'exec.result', status: 'passed' }]);
  expect(await run(true)).toMatchObject(
    Array(3).fill({ status: 'failed', message: expect.stringContaining('`isolation` capability') }),
  );
});

it('runs known failures, and fails one that passes', async () => {
  const knownFailures = { 'files.exact-bytes': 'Reads are empty.', 'exec.result': 'Fixed since.' };
  const { results } = await runConformance({
    provider: broken(emptyRead),
    filter: Object.keys(knownFailures),
    knownFailures,
  });
  expect(results.map(({ id, status }) => `${id} ${status}`)).toEqual([
    'exec.result failed',
    'files.exact-bytes knownFailure',
  ]);
});

it('names every skip, and does not call a run of only skips conforming', async () => {
  const { conforms, results } = await runConformance({
    provider,
    filter: ['exec.argv', 'exec.stdin', 'files.rename', 'capabilities.isolation'],
    skip: { 'exec.argv': 'No argv.' },
    offers,
  });
  expect(conforms).toBe(false);
  expect(results.map(({ status, message }) => `${status}: ${message}`)).toEqual([
    'skipped: No argv.',
    'skipped: It needs `stdin` of Sandbox.exec, which is not offered.',
    'skipped: It needs Sandbox.rename, which is not offered.',
    'skipped: It applies with the `isolation` capability.',
  ]);
});

it.each([
  ['passed', ({ exitCode, stdout }) => ({ exitCode, stdout })],
  ['failed', ({ exitCode }) => ({ exitCode, stdout: 'wrong' })],
])('judges the fields that a result has, and no others: %s', async (status, reported) => {
  const terse = broken((s) => ({ exec: (input) => s.exec(input).map((r) => partly('ExecResult', reported(r))) }));
  expect((await runConformance({ provider: terse, filter: ['exec.result'] })).results).toMatchObject([{ status }]);
});

it('skips a case rather than compare no field at all', async () => {
  const terse = broken((s) => ({
    exec: (input) => s.exec(input).map(({ exitCode }) => partly('ExecResult', { exitCode })),
  }));
  const { results } = await runConformance({ provider: terse, filter: ['exec.cwd'] });
  expect(results).toMatchObject([{ status: 'skipped', message: 'It needs ExecResult.stdout, which is not offered.' }]);
});

it.each([{ filter: ['file'] }, { skip: { nope: 'why' } }, { concurrency: 0 }])('refuses %o', async (options) => {
  await expect(runConformance({ provider, ...options })).rejects.toMatchObject({ code: 'InvalidInput' });
});

it('gives each case an id of its own', () => {
  expect(new Set(cases.map(({ id }) => id)).size).toBe(cases.length);
});
