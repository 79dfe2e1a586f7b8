import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { createWorkspace, hostRepository } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { bench, changedPaths, run, sh } from './fixtures/repository.ts';
import { stockOf } from './fixtures/stock.ts';

const scratch = bench();
const path = scratch.repository(
  `mkdir src docs; echo a >src/a; echo b >docs/b; echo c >docs/c; echo '*.log' >.gitignore
  printf 'a\\r\\n' | tee old.bat edited.bat >/dev/null; printf 'a\\r\\nb\\n' >mixed.bat; git add -A; git commit -qm before
  echo '*.bat text eol=crlf' >.gitattributes; git add .gitattributes; git commit -qm rule
  git update-index --assume-unchanged *.bat; echo read >README.md`,
);
const workspace = createWorkspace({ source: hostRepository({ path }) });
let shared;
let count = 0;
beforeAll(async () => {
  shared = await scratch.sandbox();
});
const open = (sandbox = shared) => unwrap(workspace.open({ sessionId: `s${count++}`, sandbox }));
const text = async (checkout) => Buffer.from(await unwrap(checkout.changes())).toString();

test('each session pops its own stash', async () => {
  const both = [await open(), await open()];
  for (const one of both) await run(one, `echo ${one.sessionId} >src/a; git stash -q -- src; git branch mine`);
  for (const one of both) expect(await run(one, 'git stash pop -q; cat src/a')).toBe(one.sessionId);
});

test('nothing done to the history, the index or the git directory changes the patch', async () => {
  const checkout = await open();
  await run(checkout, 'echo new >src/a; echo new >src/new; git add src; git commit -qm work');
  const patch = await text(checkout);
  expect(await changedPaths(checkout)).toEqual(['src/a', 'src/new']);
  for (const script of [
    'git replace -f HEAD^ HEAD; git replace -f $(git rev-parse HEAD~:docs/b HEAD:src/a)',
    'git update-index --skip-worktree src/a; git update-index --assume-unchanged src/new',
    'git checkout -q --orphan other; git commit -qm all; git reflog expire --expire=now --all; git gc -q --prune=now',
    ': >.git/HEAD',
    'rm -rf .git',
  ]) {
    await run(checkout, script);
    expect(await text(checkout), script).toBe(patch);
  }
});

test('the files that leave a sparse checkout are not deletions, and what was committed to them stays', async () => {
  const checkout = await open();
  await run(
    checkout,
    `echo new | tee docs/b docs/new; git add docs; git commit -qm docs; git sparse-checkout set src
    test ! -e docs; rm src/a`,
  );
  const patch = await text(checkout);
  expect(await changedPaths(checkout)).toEqual(['docs/b', 'docs/new', 'src/a']);
  await run(checkout, 'git sparse-checkout set --no-cone /src; test ! -e .gitignore; echo x >src/a.log');
  expect(await text(checkout)).toBe(patch);
});

test('an untouched file that was committed with CRLF before a rule for it is in no patch', async () => {
  const checkout = await open();
  await run(checkout, "touch -t 200001010000 *.bat; printf 'b\\r\\n' >>edited.bat");
  expect(await changedPaths(checkout)).toEqual(['edited.bat']);
  await run(checkout, "echo '*.png binary' >>.gitattributes");
  expect(await changedPaths(checkout)).toEqual(['.gitattributes', 'edited.bat']);
  await run(checkout, 'echo a >old.bat');
  expect(await changedPaths(checkout)).toContain('old.bat');
});

test('looking at a growing file does not grow the disk', async () => {
  const sandbox = await scratch.sandbox();
  const checkout = await open(sandbox);
  const used = () => Number.parseInt(sh(sandbox.root, 'du -sk .sandbay'), 10);
  const before = used();
  for (const look of [changedPaths, changedPaths, text, () => stockOf(sandbox)]) {
    await run(checkout, 'head -c 200000 /dev/urandom >>growing');
    await look(checkout);
  }
  expect(used() - before).toBeLessThan(100);
});

test('a file too large for a patch is named, and holds nothing else back', async () => {
  const sandbox = await scratch.sandbox();
  const checkout = await open(sandbox);
  await run(checkout, 'echo small >"huge file"; touch -t 200001010000 docs/b');
  const since = await unwrap(checkout.checkpoint());
  await run(checkout, 'truncate -s 1100M "huge file" docs/b; echo new >src/a');
  const patch = await text(checkout);
  expect(patch).toMatch(/^# Not in this patch.*: docs\/b\n# Not in this patch.*: huge file\ndiff --git a\/src\/a /);
  expect(Buffer.from(await unwrap(checkout.changes({ since }))).toString()).toBe(patch);
  expect(sh(path, 'git apply --numstat', Buffer.from(patch))).toBe('1\t1\tsrc/a');
  expect(await unwrap(checkout.changedFiles())).toMatchObject([
    { path: 'src/a' },
    { path: 'docs/b', status: 'modified' },
    { path: 'huge file', status: 'added' },
  ]);
  expect(
    (await checkout.publish({ remote: '.', branch: 'huge', message: 'Huge' }))._unsafeUnwrapErr().message,
  ).toContain('docs/b');
  await unwrap(checkout.close());
  const { stranded } = await stockOf(sandbox);
  expect(stranded).toMatchObject([
    { what: expect.stringContaining('docs/b') },
    { what: expect.stringContaining('huge') },
  ]);
  expect(sh('/', `wc -c <'${stranded[1].argv[1]}'`)).toBe(`${1100 * 2 ** 20}`);
});

test.each(['', 'garbage\0\n{'])(
  'a record and a private index that read %j do not hold the work back',
  async (content) => {
    const sandbox = await scratch.sandbox();
    const where = { sessionId: 'Fix/1', sandbox, resume: true };
    const first = await unwrap(workspace.open({ ...where, resume: false }));
    await run(first, 'echo new >src/a');
    const patch = await text(first);
    const damage = (pattern) => {
      const files = readdirSync(join(sandbox.root, '.sandbay'), { recursive: true }).filter((file) =>
        pattern.test(file),
      );
      expect(files).not.toEqual([]);
      for (const file of files) writeFileSync(join(sandbox.root, '.sandbay', file), content);
    };
    for (const pattern of [/(session\.json|\/index)$/, /spare\.json$/]) {
      damage(pattern);
      expect((await stockOf(sandbox)).sessions).toMatchObject([{ patch, bases: { '.': first.base } }]);
      expect(await text(await unwrap(workspace.open(where)))).toBe(patch);
    }
    await unwrap(workspace.close({ sessionId: 'Fix/1', sandbox }));
    damage(/session\.json$/);
    expect(Buffer.from((await unwrap(workspace.recover({ sessionId: 'Fix/1', sandbox }))).patch).toString()).toBe(
      patch,
    );
    damage(/spare\.json$/);
    expect((await stockOf(sandbox)).sessions).toMatchObject([{ closed: true, patch }]);
  },
);

// The small disk is a tmpfs that bubblewrap mounts.
test.runIf(process.platform === 'linux')('a full disk is named as the cause, and nothing is lost', async () => {
  const disk = scratch.directory();
  const { stdout } = await promisify(execFile)('bwrap', [
    ...['--dev-bind', '/', '/', '--size', '2000000', '--tmpfs', disk, process.execPath, '--experimental-strip-types'],
    ...[join(import.meta.dirname, 'fixtures/full-disk.ts'), disk, path],
  ]);
  expect(JSON.parse(stdout)).toEqual({
    messages: Array(4).fill(expect.stringContaining('the disk is full')),
    patch: expect.stringContaining('+work'),
  });
});
