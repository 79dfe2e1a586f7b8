import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { createWorkspace, hostRepository, type Sandbox } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { bench, run, sh } from './fixtures/repository.ts';

const scratch = bench();
const source = hostRepository({ path: scratch.repository() });
let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await scratch.sandbox();
});
const open = (sessionId, options, more = {}) => createWorkspace(options).open({ sessionId, sandbox, ...more });

test('set-up runs once, each repository’s before the workspace’s, with variables that do not stay', async () => {
  const options = {
    repositories: { api: { source, setup: ['echo "1 $A $B" >../log', 'ls >>../log'], setupEnv: { B: 'own' } } },
    setup: 'echo "2 $A $B" >>log',
    setupEnv: { A: 'a', B: 'b', TOKEN: 'hunter2-token' },
  };
  await Promise.all([unwrap(open('set', options)), unwrap(open('set', options))]);
  const resumed = await unwrap(open('set', options, { resume: true }));
  expect(await run(resumed, 'cat log; echo "$A"')).toBe('1 a own\nREADME.md\n2 a b');
  expect(sh(sandbox.root, 'grep -rl hunter2-token .. || echo nowhere')).toBe('nowhere');
});

test('a failed set-up says why without its values, and leaves no session and no process', async () => {
  const command = 'sleep 300 & echo $! >../job; rm -rf .git; echo "out $TOKEN"; echo "err 10 $CI" >&2; exit 3';
  const options = { source, setup: [command, 'touch ../never'], setupEnv: { TOKEN: 'p4$$.w(rd', CI: '0' } };
  const error = (await open('failing', options))._unsafeUnwrapErr();
  expect(error).toMatchObject({
    code: 'SetupFailed',
    details: { command, exitCode: 3, output: 'out [TOKEN]\nerr 10 [CI]\n' },
  });
  expect(inspect(error)).not.toContain('p4$$');
  for (const left of ['failing', 'never', '.sandbay/sessions/failing'])
    expect(existsSync(join(sandbox.root, left))).toBe(false);
  expect(sh(sandbox.root, 'ps -o stat= -p "$(cat job)" || :')).toMatch(/^(Z.*)?$/);
  expect(await run(await unwrap(open('failing', { source })), 'ls')).toBe('README.md');
});

test('a set-up that runs out of time, or is aborted, leaves a given directory empty', async () => {
  const directory = scratch.directory();
  const late = await open('slow', { source, setup: 'sleep 300', setupTimeoutMs: 50 }, { directory });
  expect(late._unsafeUnwrapErr()).toMatchObject({ code: 'SetupFailed', details: { exitCode: 124 } });
  const controller = new AbortController();
  const aborted = open('slow', { source, setup: 'touch began; sleep 300' }, { directory, signal: controller.signal });
  await expect.poll(() => readdirSync(directory), { timeout: 20_000 }).toContain('began');
  controller.abort();
  expect((await aborted)._unsafeUnwrapErr().code).toBe('Aborted');
  expect(readdirSync(directory)).toEqual([]);
});

test('a step that runs out of time names the option', async () => {
  const error = (await open('hurried', { source, stepTimeoutMs: 1 }))._unsafeUnwrapErr();
  expect(error).toMatchObject({ code: 'WorkspaceFailed', message: expect.stringContaining('stepTimeoutMs') });
});
