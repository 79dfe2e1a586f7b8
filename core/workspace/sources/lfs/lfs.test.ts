// The caller's side has the real git-lfs. The sandbox has none, except where a test puts it on PATH.
import { join } from 'node:path';
import { afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import {
  createWorkspace,
  gitRepository,
  hostRepository,
  native,
  sandboxRepository,
  workingTree,
} from '../../../index.ts';
import { unwrap } from '../../../support/errors/result.ts';
import { bench, changedPaths, run, sh } from '../../fixtures/repository.ts';

const scratch = bench();
const [home, server] = [scratch.directory(), scratch.directory()];
const bin = join(import.meta.dirname, '../../../../.toolchain/git-lfs/bin');
const asUser = (cwd, script, input = undefined) =>
  sh(cwd, `export PATH='${bin}':$PATH HOME='${home}'\n${script}`, input);
const files = `a.bin "dir/it's 100%.bin" same.bin`;

asUser(
  home,
  'git lfs install --skip-repo; git config --global user.name Me; git config --global user.email me@example.com',
);
asUser(server, 'git init -q --bare -b main');
const path = scratch.directory();
asUser(
  path,
  `git init -q -b main; echo plain >early.bin; git add .; git lfs track '*.bin'; mkdir dir; : >empty.bin
  head -c 200000 /dev/urandom >a.bin; cp a.bin same.bin; echo text >"dir/it's 100%.bin"
  echo unknown | git lfs pointer --file=/dev/stdin >example.txt 2>/dev/null
  git add .gitattributes empty.bin example.txt ${files}; git commit -qm first
  git remote add origin '${server}'; git -c lfs.allowIncompletePush=true push -q origin main`,
);
const sums = `cksum ${files}`;
const expected = sh(path, sums);

let sandbox;
let count = 0;
beforeAll(async () => {
  sandbox = await scratch.sandbox();
});
beforeEach(() => {
  for (const name of ['HOME', 'XDG_CACHE_HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, home);
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
});
afterEach(() => vi.unstubAllEnvs());
const open = (source) => unwrap(createWorkspace({ source }).open({ sessionId: `s${count++}`, sandbox }));
function clone(before = '') {
  const copy = scratch.directory();
  asUser(copy, `${before} git clone -q '${server}' .`);
  return copy;
}

test('content is checked out, is no change while untouched, and reaches the user whole once changed', async () => {
  const checkout = await open(hostRepository({ path }));
  expect(await run(checkout, `touch *.bin dir/*; git status -s; ${sums}`)).toBe(expected);
  expect(await changedPaths(checkout)).toEqual([]);
  const checkpoint = await unwrap(checkout.checkpoint());

  await run(checkout, 'echo more >>a.bin; cp same.bin copy.bin; git add .; git commit -qm more; git checkout -q HEAD~');
  expect(await run(checkout, `${sums}; git checkout -q -`)).toBe(expected);
  expect(await run(checkout, 'git status -s; git show HEAD:a.bin')).toMatch(/^version .*size 200005$/s);
  expect(await changedPaths(checkout)).toEqual(['a.bin', 'copy.bin']);
  const changed = await run(checkout, `${sums} copy.bin`);
  expect(asUser(clone(), `git apply; ${sums} copy.bin`, await unwrap(checkout.changes()))).toBe(changed);

  await unwrap(checkout.publish({ branch: 'more', message: 'More' }));
  expect(asUser(clone(), `git checkout -qf more; ${sums} copy.bin`)).toBe(changed);
  expect(sh(server, 'git show more:a.bin')).toMatch(/^version /);

  const earlier = await run(checkout, 'cksum copy.bin; git rm -q copy.bin; git commit -qm less');
  await unwrap(checkout.publish({ branch: 'kept', message: 'Kept', keepCommits: true }));
  expect(asUser(clone(), 'git checkout -qf origin/kept~; cksum copy.bin')).toBe(earlier);

  await unwrap(checkout.restore({ checkpoint }));
  expect(await run(checkout, sums)).toBe(expected);
  const real = `export PATH='${bin}':$PATH HOME='${home}'; rm same.bin; git checkout -q same.bin; ${sums}`;
  expect(await run(checkout, real)).toBe(expected);
});

test('content that the source lacks is fetched without a write to it, or else named', {
  tags: 'thorough',
}, async () => {
  const copy = clone('GIT_LFS_SKIP_SMUDGE=1');
  sh(copy, 'git remote set-url origin /nowhere');
  await expect(open(hostRepository({ path: copy }))).rejects.toMatchObject({
    code: 'Unsupported',
    details: { path: 'a.bin' },
  });
  sh(copy, `git remote set-url origin '${server}'`);
  const state = () => sh(copy, 'find . -type f -exec cksum {} + | sort');
  const before = state();
  for (const source of [hostRepository({ path: copy }), gitRepository({ url: server }), sandboxRepository({ path })]) {
    expect(await run(await open(source), sums)).toBe(expected);
  }
  expect(state()).toBe(before);
});

test('uncommitted content comes with a working tree, and is published with it', { tags: 'thorough' }, async () => {
  const copy = clone();
  sh(copy, 'echo uncommitted >new.bin');
  const checkout = await open(workingTree({ path: copy }));
  expect(await run(checkout, 'git status -s; cat new.bin')).toBe('uncommitted');
  await unwrap(checkout.publish({ branch: 'dirty', message: 'Dirty', uncommitted: true }));
  expect(asUser(clone(), 'git checkout -qf dirty; cat new.bin')).toBe('uncommitted');
});

test('a source can ask for pointers, or refuse', async () => {
  expect(await run(await open(hostRepository({ path, lfs: 'pointers' })), 'cat a.bin')).toMatch(/^version /);
  await expect(open(hostRepository({ path, lfs: 'refuse' }))).rejects.toThrow('a.bin in Git LFS');
});

test.runIf(process.platform === 'linux')(
  'a prepared checkout has the content, tags and name of its own run',
  { tags: 'thorough', timeout: 60_000 },
  async () => {
    const [copy, store] = [clone(), scratch.directory()];
    async function start(lfs = undefined) {
      const workspace = createWorkspace({ source: workingTree({ path: copy, lfs }), setup: 'wc -c <a.bin >size' });
      const jail = await unwrap(native({ directory: store }).create({ template: await unwrap(workspace.template()) }));
      onTestFinished(() => jail.destroy());
      return unwrap(workspace.open({ sessionId: 'work', sandbox: jail }));
    }
    sh(copy, 'git tag v1; echo first-run-only >draft.bin');
    const first = await start();
    expect(await run(first, 'cat size draft.bin; git tag')).toBe('200000\nfirst-run-only\nv1');

    asUser(copy, 'rm draft.bin; echo newer >same.bin; git commit -qam newer; git tag v2; git config user.name Other');
    const second = await start();
    expect(await run(second, 'stat -c %y size')).toBe(await run(first, 'stat -c %y size'));
    const questions = `${sums}; git describe --tags; git diff --stat main; git config user.name`;
    expect(await run(second, questions)).toBe(asUser(copy, questions));
    expect(await run(second, 'touch *.bin; git status -s; grep -rl first-run-only .. || :')).toBe('?? size');
    expect(await changedPaths(second)).toEqual([]);

    expect(await run(await start('pointers'), 'cat a.bin')).toMatch(/^version /);
  },
);
