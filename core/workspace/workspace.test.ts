import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createWorkspace, hostRepository, type Sandbox } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { safeName } from '../support/safe-name.ts';
import { listCheckouts } from './find.ts';
import { bench, changedPaths, run, sh } from './fixtures/repository.ts';
import { sessionName } from './layout.ts';

const scratch = bench();
const path = scratch.repository();
const workspace = createWorkspace({ source: hostRepository({ path }) });
let sandbox: Sandbox;
const open = (sessionId: string, more = {}) => unwrap(workspace.open({ sessionId, sandbox, ...more }));
beforeAll(async () => {
  sandbox = await scratch.sandbox();
});

test('a session gets a repository on a branch of its own, where commands run', async () => {
  const checkout = await open('fix-1');
  const directory = join(sandbox.root, 'fix-1');
  const base = sh(path, 'git rev-parse HEAD');
  expect(checkout).toMatchObject({ sessionId: 'fix-1', directory, branch: 'session/fix-1', base });
  expect(await run(checkout, 'pwd; git branch --show-current; mkdir sub')).toBe(`${directory}\nsession/fix-1`);
  expect((await unwrap(checkout.exec({ command: 'pwd', cwd: 'sub' }))).stdout).toBe(`${directory}/sub\n`);
  await run(checkout, 'git worktree prune; git gc -q --prune=now; git fsck; git worktree add -q ../fix-1-extra');
  expect(await changedPaths(checkout)).toEqual([]);
});

test('a stash, branches, tags and settings are a session’s own, and its rewrites break nothing', async () => {
  const [one, two] = await Promise.all([open('one'), open('two')]);
  await run(one, 'echo one >README.md; git stash -q; git branch side; git tag mark; git config my.key one');
  await run(two, 'echo two >README.md; git stash -q');
  expect(await run(two, 'git branch --list side; git tag; git config my.key || :')).toBe('');
  expect(await run(one, 'git stash pop -q; git commit -qam one; cat README.md')).toBe('one');
  const checkpoint = await unwrap(one.checkpoint());
  await run(
    one,
    `git checkout -q --orphan anew; echo anew >README.md; git commit -qam anew
    git for-each-ref --format='delete %(refname)' | grep -v anew | git update-ref --stdin
    git reflog expire --expire=now --all; git gc -q --prune=now; git prune`,
  );
  expect(await run(two, 'git fsck; git stash pop -q; cat README.md')).toBe('two');
  await unwrap(one.restore({ checkpoint }));
  expect(Buffer.from(await unwrap(one.changes())).toString()).toContain('-hello\n+one\n');
  expect(readFileSync(sh(sandbox.root, 'ls "$PWD"/.sandbay/sessions/one/*/start'), 'utf8')).toContain(
    `${one.base} refs/heads/session/one\n`,
  );
});

test('no two session ids share a name', () => {
  const ids = ['a/b', 'a-b', 'A-b', safeName('a/b'), '..', safeName('..'), 'x'.repeat(64), 'a-b\n'];
  expect(new Set(ids.map(sessionName)).size).toBe(ids.length);
});

test('sessions opened at once all succeed, and share one bare copy', async () => {
  const fresh = await scratch.sandbox();
  const ids = ['a/b', 'a-b', 'A-b', '$(touch x) "ü"\n', '-rf', 'same', 'same', 'same'];
  const checkouts = await Promise.all(ids.map((id) => open(id, { sandbox: fresh })));
  expect(new Set(checkouts.map(({ directory }) => directory)).size).toBe(6);
  for (const checkout of checkouts) expect(await run(checkout, 'git status -s; cat README.md')).toBe('hello');
  expect(readdirSync(join(fresh.root, '.sandbay/repositories'))).toHaveLength(1);
  expect(new Set((await unwrap(listCheckouts(fresh))).map(({ sessionId }) => sessionId))).toEqual(new Set(ids));
});

test('one session opened at once in two directories gets one of them', async () => {
  const results = await Promise.all(
    ['left', 'right'].map((directory) => workspace.open({ sessionId: 'torn', sandbox, directory })),
  );
  expect(results.map((result) => (result.isOk() ? 'ok' : result.error.code)).sort()).toEqual(['AlreadyExists', 'ok']);
});

test('through commit, suspend, resume and close, base stays and the work can be recovered', async () => {
  const source = scratch.repository();
  const moving = createWorkspace({ source: hostRepository({ path: source }) });
  const home = await scratch.sandbox();
  const first = await unwrap(moving.open({ sessionId: 'long', sandbox: home }));
  await run(first, 'echo a >a; git add a; git commit -qm a; echo b >b');
  await unwrap(first.suspend());
  expect((await first.exec({ command: 'true' }))._unsafeUnwrapErr().code).toBe('Closed');
  expect(await changedPaths(first)).toEqual(['a', 'b']);
  await unwrap(home.stop());
  sh(source, 'git commit -q --allow-empty -m later');

  const resumed = await unwrap(scratch.provider.resume({ id: home.id }));
  const second = await unwrap(moving.open({ sessionId: 'long', sandbox: resumed, resume: true }));
  expect(second.base).toBe(first.base);
  await unwrap(second.close());
  await unwrap(second.close());
  expect(existsSync(second.directory)).toBe(false);
  expect((await second.changes())._unsafeUnwrapErr().code).toBe('Closed');
  expect(await unwrap(listCheckouts(resumed))).toEqual([]);
  const { patch, bases } = await unwrap(moving.recover({ sessionId: 'long', sandbox: resumed }));
  expect(bases).toEqual({ '.': first.base });
  expect(sh(source, 'git apply; cat a b', patch)).toBe('a\nb');
});

test('an empty directory is used, and left in place by close', async () => {
  const directory = scratch.directory();
  const checkout = await open('given', { directory });
  await run(checkout, 'mkdir cache; echo x >cache/x; chmod 500 cache');
  expect((await open('given')).directory).toBe(directory);
  await unwrap(checkout.close());
  expect(readdirSync(directory)).toEqual([]);
});

test('a directory with files in it is refused and left alone', async () => {
  const directory = scratch.directory();
  writeFileSync(join(directory, 'README.md'), 'mine');
  for (const taken of [directory, join(directory, 'README.md'), '.']) {
    await expect(open('intruder', { directory: taken })).rejects.toMatchObject({ code: 'AlreadyExists' });
  }
  expect(sh(directory, 'ls -A; cat README.md')).toBe('README.md\nmine');
});

test('a handle from before a session was opened anew touches neither directory', async () => {
  const directory = scratch.directory();
  const stale = await open('again', { directory });
  await unwrap((await open('again')).close());
  writeFileSync(join(directory, 'mine'), '');
  const current = await open('again');
  expect((await stale.changes())._unsafeUnwrapErr().code).toBe('CheckoutLost');
  await unwrap(stale.close());
  expect(readdirSync(directory)).toEqual(['mine']);
  expect(await changedPaths(current)).toEqual([]);
});

test('a checkout that is gone is lost to resume, and starts afresh without it', async () => {
  const lost = { code: 'CheckoutLost', details: { sessionId: 'gone' } };
  await expect(open('gone', { resume: true })).rejects.toMatchObject(lost);
  const checkout = await open('gone');
  rmSync(checkout.directory, { recursive: true });
  await expect(unwrap(checkout.changes())).rejects.toMatchObject(lost);
  mkdirSync(checkout.directory);
  await expect(open('gone', { resume: true })).rejects.toMatchObject(lost);
  expect(await run(await open('gone'), 'cat README.md')).toBe('hello');
});

test('a session of another source is found only by resuming', async () => {
  await open('owned');
  const other = createWorkspace({ source: hostRepository({ path: join(path, 'missing') }) });
  expect((await other.open({ sessionId: 'owned', sandbox }))._unsafeUnwrapErr().code).toBe('AlreadyExists');
  expect(await run(await unwrap(other.open({ sessionId: 'owned', sandbox, resume: true })), 'ls')).toBe('README.md');
});

test('a record from a newer release is refused, and kept', async () => {
  await open('future');
  const file = join(sandbox.root, '.sandbay/sessions/future/session.json');
  writeFileSync(file, '{"format":3}');
  await expect(open('future')).rejects.toThrow('newer release');
  expect(readFileSync(file, 'utf8')).toBe('{"format":3}');
});

test('commits are from the committer, or else from git’s own identity, or else from Sandbay', async () => {
  // The source must name nobody.
  const nobody = { HOME: '/dev/null', XDG_CONFIG_HOME: '', GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const unset = { GIT_AUTHOR_NAME: undefined, GIT_AUTHOR_EMAIL: undefined, EMAIL: undefined };
  for (const [name, value] of Object.entries({ ...nobody, ...unset })) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const author = 'git commit -q --allow-empty -m x; git log -1 --format="%an <%ce>"';
  const committer = { name: 'Ü "Bot"; #1', email: 'bot@example.com' };
  const named = createWorkspace({ source: hostRepository({ path }), committer });
  const checkout = await unwrap(named.open({ sessionId: 'named', sandbox }));
  expect(await run(checkout, author)).toBe('Ü "Bot"; #1 <bot@example.com>');
  expect(await run(await open('unnamed'), author)).toBe('Sandbay agent <agent@sandbay.invalid>');
  const own = await scratch.sandbox();
  await own.exec({ command: 'git config --global user.name Own; git config --global user.email own@example.com' });
  expect(await run(await open('own', { sandbox: own }), author)).toBe('Own <own@example.com>');
});

test('the state directory hides itself from a project that it is in', async () => {
  const home = await scratch.sandbox();
  await open('hidden', { sandbox: home, directory: scratch.directory() });
  expect(sh(home.root, 'git init -q; git status -s')).toBe('');
});

test.each([
  ['source', { source: path }, {}],
  ['source', { source: { kind: 'hostRepository' } }, {}],
  ['path', { source: hostRepository({ path: '' }) }, {}],
  ['committer.email', { source: hostRepository({ path }), committer: { name: 'a' } }, {}],
  ['sandbox', { source: hostRepository({ path }) }, { sandbox: {} }],
  ['sessionId', { source: hostRepository({ path }) }, { sessionId: '' }],
])('a bad %s is named', async (field, options, input) => {
  const result = await createWorkspace(options as never).open({ sessionId: 'bad', sandbox, ...(input as object) });
  expect(result._unsafeUnwrapErr()).toMatchObject({ code: 'InvalidInput', details: { field } });
});
