import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { inspect } from 'node:util';
import { execa } from 'execa';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { createWorkspace, gitRepository } from '../../index.ts';
import { scene } from '../../supervisor/confine/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { selfSigned } from '../fixtures/certificate.ts';
import { gitServer } from '../fixtures/git-server.ts';
import { bench, run, sh } from '../fixtures/repository.ts';

const { repository, sandbox, directory } = bench();
const token = 'tok3n-s3cret';
const credentials = () => ({ token });
let home = '';

beforeEach(() => {
  home = directory();
  sh(home, 'printf "[user]\\nname=Caller\\nemail=caller@example.com\\n[credential]\\nhelper=store\\n" >.gitconfig');
  for (const name of ['HOME', 'XDG_CACHE_HOME']) vi.stubEnv(name, home);
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

async function served(path = repository(), tls = undefined) {
  const server = await gitServer({ root: dirname(path), token, tls });
  onTestFinished(() => server[Symbol.asyncDispose]());
  return { path, server, url: `${server.origin}/${encodeURIComponent(basename(path))}` };
}

let count = 0;
const open = (box, options) =>
  createWorkspace({ source: gitRepository(options) }).open({ sessionId: `s${count++}`, sandbox: box });
const holdingToken = (path) => sh(path, `grep -rlF -e ${token} -e ${btoa(`x-access-token:${token}`)} . || :`);

test('a token reaches nothing in the sandbox, and no file or command line of the caller', async () => {
  const { url, server, path } = await served();
  const spies = directory();
  sh(spies, `printf '#!/bin/sh\\necho "$*" >>"$HOME/argv"\\nexec %s "$@"\\n' "$(command -v git)" >git; chmod +x git`);
  const box = await sandbox();
  vi.stubEnv('PATH', `${spies}:${process.env.PATH}`);
  const exec = vi.fn(box.exec);
  const checkout = await unwrap(open({ ...box, exec }, { url: url.replace('//', `//me:${token}@`) }));
  expect(checkout.base).toBe(sh(path, 'git rev-parse HEAD'));
  expect(exec).toHaveBeenCalled();
  expect(JSON.stringify(exec.mock.calls) + (await run(checkout, 'env; git config -l'))).not.toContain(token);
  expect(readFileSync(`${home}/argv`, 'utf8')).toContain(' fetch ');
  expect(holdingToken(home) + holdingToken(dirname(box.root))).toBe('');

  // Unchanged, it costs one request. The token is asked for each time.
  server.requests.length = 0;
  const asked = vi.fn(credentials);
  for (const _ of [1, 2]) await unwrap(open(box, { url, credentials: asked }));
  expect([server.requests.length, asked.mock.calls.length]).toEqual([2, 2]);
});

test.each(['git', 'no git'])(
  'with %s, any kind of ref opens, and a refusal hides the token',
  { tags: 'thorough' },
  async (mode) => {
    const { url, path } = await served();
    const first = sh(path, 'git tag -am v1 v1; git rev-parse HEAD');
    const second = sh(path, 'echo 2 >two; git add .; git commit -qm two; git branch dev; git rev-parse HEAD');
    const box = await sandbox();
    if (mode === 'no git') vi.stubEnv('PATH', directory());
    const refs = [undefined, 'dev', 'v1', first, first.slice(0, 8)];
    const opened = await Promise.all(refs.map((ref) => unwrap(open(box, { url, ref, credentials }))));
    expect(opened.map(({ base }) => base)).toEqual([second, second, first, first, first]);
    expect(await run(opened[0], 'cat two; git log --format=%s')).toBe('2\ntwo\nfirst');
    expect((await open(box, { url, ref: 'nope', credentials })).error.code).toBe('NotFound');
    for (const options of [
      { url, credentials: () => ({ token: `${token}x` }) },
      { url: url.replace('//', `//${token}@`) },
    ]) {
      const { error } = await open(box, options);
      expect(error.code).toBe('Authentication');
      expect(inspect(error, { depth: 9 })).not.toContain(token);
    }
  },
);

test('over HTTPS, a certificate that only git trusts will do', async () => {
  const tls = selfSigned(home, '127.0.0.1');
  const { url } = await served(repository(), tls);
  vi.stubEnv('GIT_SSL_CAINFO', tls.file);
  expect(await run(await unwrap(open(await sandbox(), { url, credentials })), 'cat README.md')).toBe('hello');
});

test('an SSH URL goes through the caller’s ssh command, and an empty repository is named', async () => {
  const box = await sandbox();
  vi.stubEnv('GIT_SSH_VARIANT', 'simple');
  vi.stubEnv('GIT_SSH_COMMAND', 'f() { sh -c "$2"; }; f');
  expect(await run(await unwrap(open(box, { url: `git@localhost:${repository()}` })), 'ls')).toBe('README.md');
  sh(home, 'git init -q empty');
  expect((await open(box, { url: `${home}/empty` })).error.message).toContain('no commits yet');
});

test('a fetch from inside needs brokering for a token', async () => {
  const { url } = await served();
  expect((await open(await sandbox(), { url, credentials, fetch: 'sandbox' })).error).toMatchObject({
    code: 'Unsupported',
    message: expect.stringContaining('brokering'),
  });
});

test('a jail fetches a private repository through brokering, with the latest token, and keeps no rule', async () => {
  const [host, path] = ['127.0.0.2', repository()];
  const tls = selfSigned(home, host);
  const serving = { root: dirname(path), token, tls, host };
  await using server = await gitServer(serving);
  const url = `${server.origin}/${encodeURIComponent(basename(path))}`;
  const provider = scene().provider({ extraCertificates: [tls.file] });
  const box = await unwrap(provider.create({ network: { mode: 'custom', allowedCIDRs: [`${host}/32`] } }));
  // What another process can do with the placeholder while the first fetch is under way.
  const push = `cd "$(mktemp -d)" && git -c "$1" clone -q "$2" . && echo cloned && git -c "$1" push origin HEAD:pushed`;
  const meanwhile = [];
  const exec = vi.fn((input) => {
    const header = input.argv?.find((word) => word.startsWith('http.extraH'));
    if (!header || meanwhile.length > 0) return box.exec(input);
    const other = box.exec({ argv: ['sh', '-c', push, 'sh', header, url] });
    return other.andTee(({ stdout }) => meanwhile.push(stdout)).andThen(() => box.exec(input));
  });
  const fetchWith = (token) => open({ ...box, exec }, { url, credentials: () => ({ token }), fetch: 'sandbox' });
  expect(await run(await unwrap(fetchWith(token)), 'cat README.md')).toBe('hello');
  expect([...meanwhile, sh(path, 'git branch --list pushed')]).toEqual(['cloned\n', '']);

  serving.token = `${token}-refreshed`;
  sh(path, 'echo again >README.md; git commit -qam again');
  expect(await run(await unwrap(fetchWith(serving.token)), 'cat README.md')).toBe('again');

  // What git sent a moment ago opens nothing now.
  const header = exec.mock.calls.flatMap(([{ argv = [] }]) => argv).findLast((word) => word.startsWith('http.extraH'));
  const replayed = await unwrap(box.exec({ argv: ['git', '-c', header, 'ls-remote', url] }));
  expect(replayed.stderr).toContain('could not read Username');
  expect(JSON.stringify(exec.mock.calls)).not.toMatch(new RegExp(`${token}|${btoa(`x-access-token:${token}`)}`));
  expect(holdingToken(dirname(box.root))).toBe('');

  const { error } = await fetchWith(token);
  expect(error.code).toBe('Authentication');
  expect(inspect(error, { depth: 9 })).not.toContain(token);
  await unwrap(box.stop());
  expect((await unwrap(provider.resume({ id: box.id }))).missingSecrets).toEqual([]);
});

test('publish pushes as the caller, can be repeated, and never forces', async () => {
  const { url, path } = await served();
  const checkout = await unwrap(open(await sandbox(), { url, credentials }));
  const publish = (branch, message = 'Work') => checkout.publish({ branch, message });
  expect((await publish('fix')).error.message).toContain('no changes');
  await run(checkout, 'printf "\\0\\377" >binary; echo 1 >gone');
  await unwrap(publish('fix', 'One'));
  await run(checkout, 'rm gone');
  const { commit } = await unwrap(publish('fix', 'Two'));
  expect(await unwrap(publish('fix'))).toEqual({ branch: 'fix', commit });
  expect(sh(path, 'git log --format=%an:%s fix; git ls-tree --name-only fix')).toBe(
    'Caller:Two\nCaller:One\nTest:first\nREADME.md\nbinary',
  );
  const theirs = sh(path, 'git update-ref refs/heads/fix $(git commit-tree -p fix -m theirs fix:); git rev-parse fix');
  expect((await publish('fix')).error.code).toBe('AlreadyExists');
  expect((await publish('a:b')).error.code).toBe('InvalidInput');
  expect(sh(path, 'git rev-parse fix')).toBe(theirs);
  expect(holdingToken(home)).toBe('');
});

test('several processes fill one cache at once', { tags: 'thorough' }, async () => {
  const { url } = await served();
  const cli = join(import.meta.dirname, '../../../dist/cli.js');
  const args = [cli, 'run', '--directory', directory(), '--repo', url.replace('//', `//me:${token}@`), '--', 'ls'];
  const runs = await Promise.all([1, 2, 3].map(() => execa(process.execPath, args, { stdin: 'ignore' })));
  expect(runs.map(({ stderr }) => stderr)).toEqual(['README.md', 'README.md', 'README.md']);
  expect(sh(`${home}/sandbay/repositories-v1`, 'git -C * fsck; ls')).toMatch(/^[^\n]+\.git$/);
});
