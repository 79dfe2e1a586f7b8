import { beforeAll, expect, test, vi } from 'vitest';
import {
  createWorkspace,
  defineSource,
  hostRepository,
  type Sandbox,
  sandboxRepository,
  workingTree,
} from '../../index.ts';
import { unwrap } from '../../support/errors/result.ts';
import { bench, changedPaths, run, sh } from '../fixtures/repository.ts';

const scratch = bench();
const { repository, directory } = scratch;
let sandbox: Sandbox;
let count = 0;
beforeAll(async () => {
  sandbox = await scratch.sandbox();
});
const open = (source) => createWorkspace({ source }).open({ sessionId: `s${count++}`, sandbox });
const everyByte = (path) => sh(path, 'find . -type f -exec cksum {} + | sort');

test('a working tree arrives as it is, and included files enter no patch and no object', async () => {
  const path = repository('echo .env >.gitignore; echo old >README.md; echo public >conf; mkdir sub; : >sub/x');
  sh(
    path,
    'echo mine >README.md; echo new >new; for f in .env conf sub/a.key; do echo secret >$f; done; chmod 600 .env',
  );
  const before = everyByte(path);
  const source = workingTree({ path: `${path}/sub`, include: ['../.env', '../conf', '*.key'] });
  await unwrap(open(source));
  const checkout = await unwrap(open(source));
  expect(everyByte(path)).toBe(before);
  expect(await run(checkout, 'cat README.md new .env conf sub/a.key')).toBe('mine\nnew\nsecret\nsecret\nsecret');
  expect(await run(checkout, 'ls -l .env')).toMatch(/^-rw-------/);
  expect(await run(checkout, 'git cat-file --batch-all-objects --batch')).not.toContain('secret');
  await run(checkout, 'echo agent >>README.md; rm .gitignore');
  expect(await changedPaths(checkout)).toEqual(['.gitignore', 'README.md']);
  expect(sh(path, 'git apply; cat README.md', await unwrap(checkout.changes()))).toBe('mine\nagent');
  expect((await open(workingTree({ path, include: ['nope'] }))).error.code).toBe('NotFound');
  expect((await open(workingTree({ path, include: ['../x'] }))).error.code).toBe('InvalidInput');
});

test('an included tree keeps its links and modes, and costs no more calls for being large', async () => {
  const path = repository('echo node_modules >.gitignore; mkdir app; : >app/index.js');
  sh(
    path,
    `mkdir -p node_modules/.bin node_modules/tool 'app/[id]'; echo x >'app/[id]/-n'; cd node_modules
    for n in $(seq 2000); do : >tool/$n; done; printf '#!/bin/sh\\necho ran' >tool/cli; chmod +x tool/cli
    ln -s ../tool/cli .bin/tool; ln -s tool alias; ln -s gone dangling; : >'line
break'; git init -q cloned; : >cloned/file; echo secret >../real; ln -s real ../.env`,
  );
  for (const source of [workingTree, hostRepository]) {
    const [exec, writeFile] = [vi.fn(sandbox.exec), vi.fn(sandbox.writeFile)];
    const workspace = createWorkspace({
      source: source({ path: `${path}/app`, include: ['../node_modules', '[id]', '../.env'] }),
    });
    const checkout = await unwrap(
      workspace.open({ sessionId: `s${count++}`, sandbox: { ...sandbox, exec, writeFile } }),
    );
    expect(exec.mock.calls.length + writeFile.mock.calls.length).toBeLessThan(25);
    const list = 'find node_modules app -name .git -prune -o -print | LC_ALL=C sort; readlink node_modules/alias';
    expect(await run(checkout, list)).toBe(sh(path, list));
    expect(await run(checkout, 'test -L node_modules/.bin/tool; node_modules/.bin/tool; cat .env')).toBe('ran\nsecret');
    await run(checkout, 'rm .gitignore');
    expect(await changedPaths(checkout)).toEqual(['.gitignore']);
  }
});

test('publish leaves out uncommitted work unless asked, and writes nothing to the repository', async () => {
  const [path, remote] = [repository(), directory()];
  sh(remote, 'git init -q --bare');
  sh(path, `git remote add origin '${remote}'; git config user.name Me; git config user.email me@example.com`);
  sh(path, 'echo mine >README.md; echo secret >.env');
  const before = everyByte(path);
  const checkout = await unwrap(open(workingTree({ path, include: ['.env'] })));
  await run(checkout, 'echo agent >new');
  await unwrap(checkout.publish({ branch: 'a', message: 'A' }));
  expect(sh(remote, 'git log --format=%s a; git show a:README.md a:new')).toBe('A\nfirst\nhello\nagent');
  await run(checkout, 'echo agent >>README.md');
  expect((await checkout.publish({ branch: 'a', message: 'B' })).error.message).toContain('uncommitted: true');
  await unwrap(checkout.publish({ branch: 'a', message: 'B', uncommitted: true }));
  expect(sh(remote, 'git show a:README.md; git ls-tree --name-only a')).toBe('mine\nagent\nREADME.md\nnew');
  expect(everyByte(path)).toBe(before);
  await unwrap(checkout.publish({ branch: 'here', message: 'C', uncommitted: true, remote: '.' }));
  expect(sh(path, 'git fsck --no-dangling; git show here:new')).toBe('agent');
});

test.each([
  ['a linked worktree', 'git -C "$from" worktree add -q "$PWD/it"'],
  ['a detached, shallow clone', 'git clone -q --depth 1 "file://$from" it; git -C it checkout -q --detach'],
])('%s serves as a working tree and as a sandbox repository, and is not written to', async (_, script) => {
  const [from, top] = [repository(), directory()];
  const head = sh(from, 'git commit -q --allow-empty -m second; git rev-parse HEAD');
  sh(top, `from='${from}'; ${script}; echo dirty >it/new`);
  const before = everyByte(top) + everyByte(from);
  expect(await run(await unwrap(open(workingTree({ path: `${top}/it` }))), 'cat new; git rev-parse HEAD^')).toBe(
    `dirty\n${head}`,
  );
  const checkout = await unwrap(open(sandboxRepository({ path: `${top}/it` })));
  expect(await run(checkout, 'ls; git log --format=%H | head -1')).toBe(`README.md\n${head}`);
  expect(everyByte(top) + everyByte(from)).toBe(before);
});

test('a sandbox repository takes a tag or a later commit, and names a missing ref', async () => {
  const path = repository();
  const later = sh(path, 'git tag -am v1 v1; echo 2 >two; git add .; git commit -qm two; git rev-parse --short HEAD');
  expect(await run(await unwrap(open(sandboxRepository({ path, ref: 'v1' }))), 'ls')).toBe('README.md');
  expect(await run(await unwrap(open(sandboxRepository({ path, ref: later }))), 'ls')).toBe('README.md\ntwo');
  expect((await open(sandboxRepository({ path, ref: 'nope' }))).error.message).toContain('no branch, tag or commit');
});

test('a source of one’s own points a ref, or is told that it did not', async () => {
  const path = repository();
  const fetch = ({ sandbox, gitDirectory, ref }) =>
    sandbox.exec({ argv: ['git', '-C', gitDirectory, 'fetch', path, `HEAD:${ref}`] });
  expect(await run(await unwrap(open(defineSource({ name: 'own', fetch }))), 'cat README.md')).toBe('hello');
  expect((await open(defineSource({ name: 'own', fetch: async () => {} }))).error.message).toContain('did not point');
});

test('a repository with no commit works as a working tree', async () => {
  const path = directory();
  sh(path, 'git init -q; echo 1 >one; echo 2 >.env');
  expect(await run(await unwrap(open(workingTree({ path, include: ['.env'] }))), 'git ls-files; cat .env')).toBe(
    'one\n2',
  );
});
