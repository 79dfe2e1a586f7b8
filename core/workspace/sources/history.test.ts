import { afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { createWorkspace, gitRepository, hostRepository, sandboxRepository, workingTree } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { bench, changedPaths, run, sh } from '../fixtures/repository.ts';
import { chooseNames } from './names.ts';

const scratch = bench();
const home = scratch.directory();
let sandbox;
let count = 0;
beforeAll(async () => {
  sandbox = await scratch.sandbox();
});
beforeEach(() => {
  for (const name of ['HOME', 'XDG_CACHE_HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, home);
  for (const name of ['GIT_AUTHOR_NAME', 'GIT_AUTHOR_EMAIL', 'EMAIL']) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());
const open = (source, options = {}) =>
  unwrap(createWorkspace({ source, ...options }).open({ sessionId: `s${count++}`, sandbox }));

const change = (text) => `mkdir -p dir; echo ${text} >dir/file; git add -A; git commit -qm ${text}`;
const server = scratch.repository();
sh(
  server,
  `git branch -m stable; git config uploadpack.allowFilter true; git tag -am v1 v1; ${change('old')}; git tag light
  ${change('fork')}; git switch -qc feature; ${change('feature')}; git switch -q stable; ${change('later')}; git tag -am v2 v2`,
);
function clone(options = '', script = '') {
  const path = scratch.directory();
  sh(path, `git clone -q ${options} 'file://${server}' .; git switch -q feature; ${script}`);
  return path;
}
const refs = 'git for-each-ref --format="%(refname:short)" | grep -v session/ | sed s,/HEAD,, | xargs';

test('tags and the default branch are as in the source, and nothing private comes along', async () => {
  const path = clone(
    '',
    `git switch -qc private; ${change('secret')}; git tag -am secret hidden; git switch -q feature
    echo secret >dir/file; git stash -q; git notes add -m secret; git remote set-url origin https://me:secret@example.invalid/`,
  );
  const questions = `git describe --tags; git describe; git diff stable; git diff origin/stable...HEAD
    git symbolic-ref refs/remotes/origin/HEAD`;
  const sources = [
    hostRepository({ path }),
    sandboxRepository({ path }),
    gitRepository({ url: server, ref: 'feature' }),
  ];
  for (const source of sources) {
    const checkout = await open(source);
    expect(await run(checkout, questions)).toBe(sh(path, questions));
    expect(await run(checkout, `git fsck; ${refs}`)).toBe(
      'feature stable origin origin/feature origin/stable light v1 v2',
    );
    expect(await run(checkout, 'git cat-file --batch-all-objects --batch; git config -l')).not.toContain('secret');
  }

  const earlier = await open(hostRepository({ path }));
  sh(path, 'git switch -q --detach; git tag -f v1; git branch -qf stable v1; echo new >new');
  expect(await run(await open(hostRepository({ path })), 'git describe --tags; git diff stable')).toBe('v1');
  expect(await run(await open(workingTree({ path })), 'git diff --name-only stable')).toBe('new');
  expect(await run(earlier, 'git log -1 --format=%s v1; git log -1 --format=%s stable')).toBe('first\nlater');
  expect(await run(await open(hostRepository({ path, refs: 'none' })), refs)).toBe('');
});

test('a session that starts from a tag or a commit finds nothing later', async () => {
  const path = clone('', 'git switch -q --detach; echo new >new');
  const history =
    'git log --all --topo-order --format=%s | xargs; git log -1 --format=%s origin/stable; git tag | xargs';
  const held = `${history}; git cat-file -e ${sh(server, 'git rev-parse stable')} || echo absent`;
  const own = await scratch.sandbox();
  const look = async (source) =>
    run(await unwrap(createWorkspace({ source }).open({ sessionId: `s${count++}`, sandbox: own })), held);
  expect(await look(hostRepository({ path, ref: 'light' }))).toBe('old first\nold\nlight v1\nabsent');
  expect(await look(gitRepository({ url: server, ref: 'v1' }))).toBe('first\nfirst\nv1\nabsent');
  expect(await look(workingTree({ path }))).toMatch(/ feature fork old first\nfork\nlight v1\nabsent$/);
});

test.each([
  ['main or master', 'heads/main heads/master heads/x', 'HEAD', 'heads/main heads/master'],
  ['a usual name', 'heads/trunk heads/x remotes/fork/trunk', 'HEAD', 'heads/trunk'],
  ['the branch that was asked for', 'heads/x remotes/origin/x', 'origin/x', 'remotes/origin/x'],
  ['no name that a session needs', 'heads/session', 'session', ''],
])('of the branches, a session gets %s', (_, all, ref, expected) => {
  const listing = { refs: all.split(' ').map((name) => ({ name: `refs/${name}`, id: '' })), links: new Map() };
  const { branches } = chooseNames(listing, ref, new Map());
  expect(branches.map(({ name }) => name.slice('refs/'.length)).join(' ')).toBe(expected);
});

test('a shallow source gives the tags and branches that it has', { tags: 'thorough' }, async () => {
  const path = clone('--depth 3 --no-single-branch');
  const questions = 'git describe --tags; git diff stable; git rev-list --count HEAD';
  expect(await run(await open(hostRepository({ path })), `git gc -q; ${questions}`)).toBe(sh(path, questions));
});

test('commits have the name and address that the source would give them, unless there is a committer', async () => {
  const path = scratch.repository(': >file; git config user.name \'Local "L" #1\'');
  sh(
    home,
    `git config -f .gitconfig user.name Global; git config -f .gitconfig user.email global@example.com
    git config -f .gitconfig 'includeIf.gitdir:${path}/.path' work; git config -f work user.email work@example.com`,
  );
  const author = async (...args) =>
    run(await open(...args), 'git commit -q --allow-empty -m x; git log -1 --format="%an <%ce>"');
  expect(await author(hostRepository({ path }))).toBe('Local "L" #1 <work@example.com>');
  expect(await author(gitRepository({ url: path }))).toBe('Global <global@example.com>');
  const committer = { name: 'Bot', email: 'bot@example.com' };
  expect(await author(hostRepository({ path }), { committer })).toBe('Bot <bot@example.com>');
});

test.each(['blob:none', 'tree:0'])(
  'a clone with --filter=%s opens, and is only read',
  { tags: 'thorough' },
  async (filter) => {
    const path = clone(`--filter=${filter}`, 'git remote set-url origin /nowhere');
    const offline = await open(hostRepository({ path }));
    await run(offline, `${change('agent')}; git gc -q --prune=now; git fsck`);
    expect(await run(offline, 'git describe --tags --abbrev=0; git log --format=%s | xargs')).toBe(
      'light\nagent feature fork old first',
    );
    expect(await changedPaths(offline)).toEqual(['dir/file']);
    expect(await run(await open(sandboxRepository({ path })), 'cat dir/file')).toBe('feature');
    await expect(open(hostRepository({ path, ref: 'feature~' }))).rejects.toThrow('is a partial clone that lacks');

    sh(path, `git remote set-url origin 'file://${server}'`);
    const state = () => sh(path, 'find .git -type f -exec cksum {} + | sort');
    const before = state();
    expect(await run(await open(workingTree({ path })), 'git diff --name-only stable...')).toBe('dir/file');
    const older = await open(hostRepository({ path, ref: 'feature~' }));
    const contents = 'cat dir/file; git cat-file --batch-all-objects --batch-check';
    expect(await run(older, contents)).toMatch(/^fork\n/);
    expect(await run(older, contents)).not.toContain(sh(server, 'git rev-parse light:dir/file'));
    expect(state()).toBe(before);
  },
);
