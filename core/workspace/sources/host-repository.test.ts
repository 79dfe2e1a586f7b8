import { join } from 'node:path';
import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { createWorkspace, hostRepository, type Sandbox } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { bench, changedPaths, run, sh } from '../fixtures/repository.ts';

const scratch = bench();
let sandbox: Sandbox;
let sessions = 0;
const open = (path: string, ref?: string) =>
  unwrap(createWorkspace({ source: hostRepository({ path, ref }) }).open({ sessionId: `s${sessions++}`, sandbox }));
const commit = (text: string) => `echo ${text} >README.md; git commit -qam ${text}`;
beforeAll(async () => {
  sandbox = await scratch.sandbox();
});
afterEach(() => {
  vi.unstubAllEnvs();
});

test('a ref is a branch, a tag or a commit, and the repository is only read', async () => {
  const path = scratch.repository();
  sh(path, `git tag -am one v1; ${commit('two')}; ${commit('three')}; git switch -qc side v1; ${commit('side')}`);
  sh(path, 'echo uncommitted >README.md');
  const state = () => sh(path, 'find . -type f -exec cksum {} + | sort');
  const before = state();
  const refs = [undefined, 'main', 'v1', sh(path, 'git rev-parse --short main~')];
  const found = [];
  for (const ref of refs)
    found.push(await run(await open(path, ref), 'git fsck --no-dangling 2>/dev/null; cat README.md'));
  expect(found).toEqual(['side', 'three', 'hello', 'two']);
  expect(state()).toBe(before);
});

test('only the commits that the sandbox lacks are sent', async () => {
  const path = scratch.repository('echo hello >README.md; head -c 300000 /dev/urandom >big');
  const packs = async () =>
    (await run(await open(path), 'for p in "$(cat .git/objects/info/alternates)"/pack/*.pack; do wc -c <"$p"; done'))
      .split('\n')
      .map((size) => (Number(size) > 2000 ? 'large' : 'small'))
      .sort();
  expect(await packs()).toEqual(['large']);
  expect(await packs()).toEqual(['large']);
  sh(path, commit('two'));
  expect(await packs()).toEqual(['large', 'small']);
});

test('history that was rewritten and pruned since the last session is sent again', async () => {
  const path = scratch.repository();
  await open(path);
  sh(path, 'git commit -q --amend -m anew; git reflog expire --expire=now --all; git gc -q --prune=now');
  expect(await run(await open(path), 'git log --format=%s')).toBe('anew');
});

test('a subdirectory, a linked worktree, a bare clone and a shallow clone all serve', async () => {
  const path = scratch.repository();
  const top = scratch.directory();
  sh(path, `${commit('two')}; mkdir sub; git worktree add -q --detach '${top}/linked'`);
  sh(top, `git clone -q --bare '${path}' bare; git clone -q --depth 1 'file://${path}' shallow`);
  for (const source of [join(path, 'sub'), join(top, 'linked'), join(top, 'bare'), join(top, 'shallow')]) {
    expect(await run(await open(source), 'git log >/dev/null; cat README.md')).toBe('two');
  }
});

test('a repository with SHA-256 ids and a submodule serves', async () => {
  const path = scratch.repository(undefined, '--object-format=sha256');
  sh(path, 'git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),vendor"; git commit -qm submodule');
  const checkout = await open(path);
  await run(checkout, 'test -d vendor; echo a >a');
  expect(await changedPaths(checkout)).toEqual(['a']);
});

test('the variables of a git hook do not redirect it', async () => {
  const path = scratch.repository('echo meant >README.md');
  vi.stubEnv('GIT_DIR', join(scratch.repository(), '.git'));
  expect(await run(await open(path), 'cat README.md')).toBe('meant');
});

test('what is wrong with a source is named', async () => {
  const refused = (text: string, code = 'NotFound') => ({ code, message: expect.stringContaining(text) });
  const empty = scratch.directory();
  await expect(open(empty)).rejects.toMatchObject(refused('is not a git repository'));
  await expect(open(join(empty, 'missing'))).rejects.toMatchObject(refused('is not a git repository'));
  sh(empty, 'git init -q');
  await expect(open(empty)).rejects.toMatchObject(refused('has no commits'));
  const path = scratch.repository();
  for (const ref of ['nope', '--all', '^main', 'main..main', 'HEAD:README.md', 'a'.repeat(40)]) {
    await expect(open(path, ref)).rejects.toMatchObject(refused(`no branch, tag or commit "${ref}"`));
  }
  sh(path, 'rm -f ".git/objects/$(git rev-parse HEAD:README.md | sed "s|..|&/|")"');
  await expect(open(path)).rejects.toMatchObject(refused('Cannot read the repository', 'WorkspaceFailed'));
  vi.stubEnv('PATH', empty);
  await expect(open(path)).rejects.toMatchObject(refused('git is not on PATH', 'WorkspaceFailed'));
});
