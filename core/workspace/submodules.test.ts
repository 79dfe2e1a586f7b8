import { expect, test } from 'vitest';
import { type Checkout, createWorkspace, hostRepository, workingTree } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { files } from './fixtures/files.ts';
import { bench, changedPaths, run, sh } from './fixtures/repository.ts';
import { hasUnreadChanges } from './fixtures/unread.ts';

const scratch = bench();
const git = 'git -c protocol.file.allow=always';
const inner = scratch.repository('echo deep >deep.txt');
const library = scratch.repository(`seq 50 >old.txt; git add .; git commit -qm older
  echo lib >lib.txt; echo '*.o' >.gitignore; ${git} submodule -q add 'file://${inner}' inner`);
const project = scratch.repository(`echo top >top.txt; ${git} submodule -q add 'file://${library}' 'vendor/lib ü'
  echo '*.log' >.gitignore`);

function clone(options = '--recursive') {
  const path = scratch.directory();
  sh(path, `${git} clone -q ${options} '${project}' .`);
  return path;
}
const source = clone();
const open = async (path: string, sandbox?, sessionId = 's') =>
  unwrap(
    createWorkspace({ source: hostRepository({ path }) }).open({
      sessionId,
      sandbox: sandbox ?? (await scratch.sandbox()),
    }),
  );

async function expectExactPatch(checkout: Checkout) {
  const path = clone();
  sh(path, 'git apply', await unwrap(checkout.changes()));
  expect(files(path)).toEqual(files(checkout.directory));
}

test('submodules are checked out at every depth, and edits in them apply in a recursive clone', async () => {
  const sandbox = await scratch.sandbox();
  const checkout = await open(source, sandbox);
  expect(files(checkout.directory)).toEqual(files(source));
  expect(await run(checkout, 'git status --porcelain; git -C vendor/lib* log --format=%s')).toBe('first\nolder');
  expect(await unwrap(hasUnreadChanges(sandbox))).toBe(false);
  await run(
    checkout,
    `echo x >>top.txt; cd vendor/lib*; echo x >>lib.txt; mv old.txt new.txt; echo x >forced.o; git add -f forced.o
    git commit -qm forced; echo x >'ignored "outside".log'; printf '\\0\\1' >>inner/deep.txt; cd ../..; git commit -qam move`,
  );
  await expectExactPatch(checkout);
  await run(checkout, 'cd vendor/lib*; echo x >ignored.o');
  await unwrap(checkout.writeLocalFile({ path: 'vendor/lib ü/.env', content: 'secret' }));
  expect((await changedPaths(checkout)).filter((path) => /ignored\.o|\.env/.test(path))).toEqual([]);
  await unwrap(checkout.close());
});

test('a shallow submodule serves, and so does one that is only kept in .git/modules', async () => {
  const path = clone('--recursive --shallow-submodules');
  sh(path, 'git submodule -q deinit --all');
  const checkout = await open(path);
  expect(files(checkout.directory)).toEqual(files(source));
  expect(await run(checkout, 'git -C vendor/lib* log --format=%s')).toBe('first');
});

test('a submodule that the source lacks is empty, and work in it is not lost', async () => {
  const [path, sandbox] = [clone(''), await scratch.sandbox()];
  const checkout = await open(path, sandbox);
  expect(await run(checkout, 'ls -A vendor/lib*')).toBe('');
  expect(await changedPaths(checkout)).toEqual([]);
  await run(checkout, 'cd vendor/lib*; echo x >new.log');
  expect(await changedPaths(checkout)).toEqual(['vendor/lib ü/new.log']);
  await run(checkout, `rm vendor/*/new.log; ${git} submodule -q update --init --recursive`);
  expect(await changedPaths(checkout)).toEqual([]);
  await run(checkout, 'cd vendor/lib*; echo x >>lib.txt; echo x >>inner/deep.txt; echo x >new');
  await expectExactPatch(checkout);

  sh(path, `${git} submodule -q update --init --recursive`);
  expect(files((await open(path, sandbox, 'later')).directory)).toEqual(files(source));
});

test('a working tree brings its submodules, and checkpoints cover the files in them', async () => {
  const path = clone();
  sh(path, 'echo uncommitted >>top.txt');
  const workspace = createWorkspace({ repositories: { app: workingTree({ path }) } });
  const checkout = await unwrap(workspace.open({ sessionId: 's', sandbox: await scratch.sandbox() }));
  expect(files(`${checkout.directory}/app`)).toEqual(files(path));
  await run(checkout, 'cd app/vendor/lib*; echo one >>lib.txt');
  const since = await unwrap(checkout.checkpoint());
  await run(checkout, 'cd app/vendor/lib*; echo two >>inner/deep.txt');
  expect((await unwrap(checkout.changedFiles({ since }))).map((file) => file.path)).toEqual([
    'app/vendor/lib ü/inner/deep.txt',
  ]);
  await unwrap(checkout.restore({ checkpoint: since }));
  expect(await changedPaths(checkout)).toEqual(['app/vendor/lib ü/lib.txt']);
  await unwrap(checkout.restore());
  expect(files(`${checkout.directory}/app`)).toEqual(files(path));
});

test.each(['lib.txt', 'new.txt'])('publishing a change to %s in a submodule is refused, not dropped', async (name) => {
  const path = clone();
  sh(path, 'git config user.name Me; git config user.email me@example.invalid');
  const checkout = await open(path);
  await run(checkout, `echo x >>top.txt; cd vendor/lib*; echo x >>${name}`);
  const published = await checkout.publish({ branch: 'fix', message: 'Fix' });
  expect(published._unsafeUnwrapErr().message).toContain(name);
  expect(sh(project, 'git branch --list fix')).toBe('');
});
