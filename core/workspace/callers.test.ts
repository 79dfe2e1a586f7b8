import { execFile } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { limits } from '../../spec/limits.ts';
import { createWorkspace, hostRepository, type Sandbox } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { bench, run, sh } from './fixtures/repository.ts';

const scratch = bench();
const path = scratch.repository();
const setup = 'echo ready >>log';
const workspace = createWorkspace({ source: hostRepository({ path }), setup });
// This process then waits less for a caller that is dead.
Object.assign(limits, { abandonedSetupMs: 400 });

const caller = ({ id }: Sandbox, job: object) =>
  promisify(execFile)(process.execPath, [
    ...['--experimental-strip-types', '--no-warnings', join(import.meta.dirname, 'fixtures/caller.ts')],
    JSON.stringify({ directory: scratch.sandboxes, id, path, setup, sessionIds: ['work'], ...job }),
  ]);

async function expectWhole(sandbox: Sandbox, sessionId = 'work', resume = false) {
  const checkout = await unwrap(workspace.open({ sessionId, sandbox, resume }));
  expect(await run(checkout, 'git fsck; git status -s; cat README.md log')).toBe('?? log\nhello\nready');
}

test('sessions opened at once from several processes all succeed, and each is set up once', async () => {
  const sandbox = await scratch.sandbox();
  const names = ['a', 'b', 'c'];
  await Promise.all(names.map((name) => caller(sandbox, { sessionIds: [name, 'shared'] })));
  for (const sessionId of [...names, 'shared']) await expectWhole(sandbox, sessionId, true);
});

test.concurrent.each([
  ['sending the bundle', 4],
  ['the checkout', 7],
  ['the set-up', 8],
])('a caller killed after %s leaves what the next open repairs', { tags: 'thorough' }, async (_, dieAfterCalls) => {
  const sandbox = await scratch.sandbox();
  await expect(caller(sandbox, { dieAfterCalls })).rejects.toMatchObject({ signal: 'SIGKILL' });
  expect(['README.md', 'log'].map((file) => existsSync(join(sandbox.root, 'work', file)))).toEqual([
    dieAfterCalls >= 7,
    dieAfterCalls >= 8,
  ]);
  await expect(expectWhole(sandbox, 'work', true)).rejects.toMatchObject({ code: 'CheckoutLost' });
  await expectWhole(sandbox);
});

test('the set-up of a killed caller is ended before the next one runs', async () => {
  const sandbox = await scratch.sandbox();
  const first = caller(sandbox, { setup: 'echo $$ >../pid; while :; do echo stale >>"$PWD/log"; sleep 0.05; done' });
  await expect.poll(() => existsSync(join(sandbox.root, 'work/log')), { timeout: 30_000 }).toBe(true);
  first.child.kill('SIGKILL');
  await expect(first).rejects.toMatchObject({ signal: 'SIGKILL' });
  await expectWhole(sandbox);
  expect(sh(sandbox.root, 'ps -o stat= -p "$(cat pid)" || :')).toMatch(/^(Z.*)?$/);
});

test('a script killed in the middle of a step, with its lock held, leaves what the next open repairs', async () => {
  const bin = scratch.directory();
  const git = sh(bin, 'command -v git');
  // Once, after the named git command, it kills the script that holds the lock: it is the test's own sandbox.
  const dying = `#!/bin/sh
    '${git}' "$@" || exit
    at=$(cat "$0.at" 2>/dev/null) || exit 0
    case " $* " in *" $at "*) rm "$0.at"; kill -9 $PPID $(ls "$(cat "$0.locks")" | cut -d. -f2) ;; esac`;
  writeFileSync(join(bin, 'git'), dying, { mode: 0o755 });
  const sandbox = await scratch.sandbox({ PATH: `${bin}:${process.env.PATH}` });
  writeFileSync(join(bin, 'git.locks'), join(sandbox.root, '.sandbay/locks'));
  // Without a clean-up, as when the whole sandbox goes down.
  const exec = (input) => (existsSync(join(bin, 'git.at')) ? sandbox.exec(input) : sandbox.exec({ command: 'false' }));
  for (const sessionId of ['init', 'unbundle', 'read-tree', 'update-ref']) {
    writeFileSync(join(bin, 'git.at'), sessionId);
    const result = await workspace.open({ sessionId, sandbox: { ...sandbox, exec } });
    expect(result._unsafeUnwrapErr().details.exitCode).toBe(137);
    if (sessionId !== 'init') await expectWhole(sandbox, sessionId);
  }
});

test('a pointer that cannot be written is not taken for a rival’s, and the next open works', async ({ skip }) => {
  skip(process.platform !== 'linux', 'It needs prlimit.');
  const bin = scratch.directory();
  // Once, just before the pointer, the script loses its room to write, as on a full disk.
  const script = `#!/bin/sh
    '${sh(bin, 'command -v mkdir')}' "$@" || exit
    case $2 in */work/.git) [ -e "$0.limited" ] || { prlimit --pid $PPID --fsize=0 --core=0 && : >"$0.limited"; } ;; esac`;
  writeFileSync(join(bin, 'mkdir'), script, { mode: 0o755 });
  const sandbox = await scratch.sandbox({ PATH: `${bin}:${process.env.PATH}` });
  const failed = await workspace.open({ sessionId: 'work', sandbox });
  expect([failed._unsafeUnwrapErr().code, existsSync(join(bin, 'mkdir.limited'))]).toEqual(['WorkspaceFailed', true]);
  await expectWhole(sandbox);
});

test('a lock whose pid now belongs to another process holds nobody up', async () => {
  const sandbox = await scratch.sandbox();
  await expectWhole(sandbox, 'other');
  const lock = join(sandbox.root, `.sandbay/locks/work.${process.pid}.1`);
  writeFileSync(lock, '');
  await expectWhole(sandbox);
  expect(readdirSync(dirname(lock))).toEqual([]);
});
