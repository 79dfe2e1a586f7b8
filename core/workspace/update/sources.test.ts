import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { onlyIfThorough } from '../../../scripts/fixtures/thorough.ts';
import { createWorkspace, gitRepository, hostRepository, workingTree } from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { changedPaths, run, sh } from '../fixtures/repository.ts';
import { helpers, updates } from '../fixtures/updates.ts';

const { scratch, pair } = updates();
const home = scratch.directory();
beforeEach(() => {
  vi.stubEnv('XDG_CACHE_HOME', home);
  return () => vi.unstubAllEnvs();
});

test('a working tree moves with its uncommitted files, and only when they change', async ({ skip }) => {
  skip(...onlyIfThorough);
  const path = scratch.repository('seq 20 >a');
  sh(path, 'echo dirty >dirty; echo dirty >dropped');
  const { agent, user, update, lines, updateCleanly } = await pair({ path, source: () => workingTree({ path }) });
  await agent('put a 1 mine; c Mine');
  vi.stubEnv('GIT_COMMITTER_DATE', '2001-01-01T00:00:00Z');
  expect((await update()).moved).toEqual([]);
  user('rm dropped; c Theirs; put a 20 dirty');
  await updateCleanly();
  expect(await lines()).toEqual(['-1', '+mine']);
  expect(await agent('ls; tail -1 a; git log --format=%s')).toBe('a\ndirty\ndirty\nMine\nWorking tree\nTheirs\nfirst');
});

test('several repositories move together or alone, a pinned one stays, and only new objects travel', async () => {
  const [one, two, pinned] = [scratch.repository(), scratch.repository(), scratch.repository()];
  writeFileSync(join(one, 'large'), randomBytes(500_000));
  sh(one, `${helpers} c Large`);
  const repositories = {
    one: hostRepository({ path: one }),
    'deep/two': gitRepository({ url: `file://${two}` }),
    pinned: hostRepository({ path: pinned, ref: sh(pinned, 'git rev-parse HEAD') }),
  };
  const sandbox = await scratch.sandbox();
  const workspace = createWorkspace({ repositories });
  const checkout = await unwrap(workspace.open({ sessionId: 's', sandbox }));
  const packs = () => sh(sandbox.root, 'find .sandbay -type f -size +400k').split('\n');
  await run(checkout, 'echo mine | tee one/mine deep/two/new');
  for (const path of [one, two, pinned]) sh(path, `${helpers} echo new >new; c New`);
  expect(await unwrap(checkout.repositories[0].update())).toMatchObject({
    moved: [{ repository: 'one' }],
    changed: ['new'],
  });
  expect(await unwrap(checkout.update())).toMatchObject({
    moved: [{ repository: 'deep/two' }],
    conflicts: ['deep/two/new'],
  });
  expect(packs()).toHaveLength(1);
  const resumed = await unwrap(workspace.open({ sessionId: 's', sandbox, resume: true }));
  expect(resumed.repositories.map(({ base }) => base)).toEqual([
    sh(one, 'git rev-parse HEAD'),
    sh(two, 'git rev-parse HEAD'),
    sh(pinned, 'git rev-parse HEAD~'),
  ]);
  expect(await changedPaths(resumed)).toEqual(['one/mine', 'deep/two/new']);
  expect((await checkout.update({ branch: 'x' }))._unsafeUnwrapErr().code).toBe('Unsupported');
});

test('submodules move, come and go, with the agent’s work in them', async ({ skip }) => {
  skip(...onlyIfThorough);
  const add = (name) =>
    `git -c protocol.file.allow=always submodule -q add 'file://${scratch.repository('seq 20 >a')}' '${name}'`;
  const { checkout, agent, user, lines, updateCleanly } = await pair({ files: `${add('lib ü')}; ${add('old')}` });
  await agent('cd lib*; put a 1 mine; c Inner; put a 3 loose; cd ..; c Outer');
  user(`git rm -q old; ${add('new')}; cd lib*; put a 20 user; c Library; cd ..; c Theirs`);
  await updateCleanly();
  expect(await lines()).toEqual(['-1', '+mine', '-3', '+loose']);
  expect(
    await agent(
      'ls; git -C new status -s; git log -2 --format=%s; cd lib*; tail -1 a; git status -s; git log -2 --format=%s',
    ),
  ).toBe('lib ü\nnew\nOuter\nTheirs\nuser\n M a\nInner\nLibrary');
  user(`git update-index --cacheinfo 160000,${'1'.repeat(40)},new; git commit -qm Unfetched`);
  expect((await checkout.update())._unsafeUnwrapErr().message).toContain('lacks the new commit of the submodule new');
});

test('files in Git LFS arrive whole, also the first, and one that the source took leaves the patch', async ({
  skip,
}) => {
  skip(...onlyIfThorough);
  const bin = join(import.meta.dirname, '../../../.toolchain/git-lfs/bin');
  const { checkout, agent, user, update, updateCleanly } = await pair();
  const withLfs = (script) => user(`export PATH='${bin}':$PATH HOME='${home}'; ${script}`);
  await agent('put a 1 mine; c Mine');
  withLfs("git lfs install; git lfs track '*.bin'; for f in x y z; do echo one >$f.bin; done; c Large");
  await updateCleanly();
  expect(await agent('cat x.bin; git status -s; echo taken >y.bin; echo agent >z.bin')).toBe('one');
  withLfs('echo two >x.bin; echo taken >y.bin; echo user >z.bin; c Again');
  expect((await update()).conflicts).toEqual(['z.bin']);
  expect(await agent('cat ?.bin; git status -s')).toBe('two\ntaken\nagent\n M z.bin');
  expect(await changedPaths(checkout)).toEqual(['a', 'z.bin']);
});

test('what a template’s set-up wrote stays out of the patch, and yields to the source', async ({ skip }) => {
  skip(...onlyIfThorough);
  const path = scratch.repository('echo 1 >lock; seq 20 >a');
  const workspace = createWorkspace({ source: hostRepository({ path }), setup: 'echo set >lock; echo made >made' });
  const sandbox = await unwrap(scratch.provider.create({ template: await unwrap(workspace.template()) }));
  const checkout = await unwrap(workspace.open({ sessionId: 's', sandbox }));
  await run(checkout, 'echo mine >mine');
  sh(path, `${helpers} echo 2 >lock; c Theirs`);
  expect((await unwrap(checkout.update())).conflicts).toEqual([]);
  expect(await changedPaths(checkout)).toEqual(['mine']);
  await unwrap(checkout.restore());
  expect(await run(checkout, 'ls; cat lock')).toBe('a\nlock\nmade\n2');
});

test('a shallow source, the agent’s merges and a removed .git all move', async ({ skip }) => {
  skip(...onlyIfThorough);
  const [full, path] = [scratch.repository('seq 20 >a'), scratch.directory()];
  sh(full, `${helpers} c Two`);
  sh(path, `git clone -q --depth 1 'file://${full}' .`);
  const { agent, user, lines, updateCleanly } = await pair({ path });
  await agent(
    'git switch -qc side; put a 1 side; c Side; git switch -q -; put a 5 own; c Own; git merge -q -m Merged side',
  );
  sh(full, `${helpers} c Three; put a 20 user; c Four`);
  user('git fetch -q --depth 1; git reset -q --hard origin/main');
  await updateCleanly();
  expect(await agent('git status -s; git log --format=%s | sort; git branch --no-merged')).toBe(
    'Four\nMerged\nOwn\nSide',
  );
  await agent('rm -rf .git');
  user('put a 15 user; c Five');
  await updateCleanly();
  expect(await lines()).toEqual(['-1', '+side', '-5', '+own']);
});
