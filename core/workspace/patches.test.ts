import { lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { type Checkout, createWorkspace, hostRepository, type Sandbox } from '../index.ts';
import { unwrap } from '../support/errors/result.ts';
import { files } from './fixtures/files.ts';
import { bench, changedPaths, run, sh } from './fixtures/repository.ts';

const scratch = bench();
const path = scratch.repository(`
  mkdir src docs; seq 100 >src/a.txt; seq 200 300 >src/b.txt; echo guide >docs/guide.md; echo hello >README.md
  printf '\\211PNG\\0\\1\\2' >logo.png; ln -s README.md link; echo '*.log' >.gitignore; echo kept >tracked.log`);
const workspace = createWorkspace({ source: hostRepository({ path }) });
let sandbox: Sandbox;
let sessions = 0;
const open = (where = sandbox) => unwrap(workspace.open({ sessionId: `s${sessions++}`, sandbox: where }));
beforeAll(async () => {
  sandbox = await scratch.sandbox();
});

async function expectExactPatch(checkout: Checkout) {
  const patch = await unwrap(checkout.changes());
  const clone = scratch.directory();
  sh(clone, `git clone -q '${path}' .; ${patch.length > 0 ? 'git apply' : ':'}`, patch);
  expect(files(clone)).toEqual(files(checkout.directory));
}

const edits = {
  'a new untracked file': 'echo new >new.txt',
  'an image and a text edit': "printf '\\0\\377\\376' >>logo.png; printf 'caf\\351\\r\\nno end' >>README.md",
  'a mode change, symlinks, a rename and an empty file':
    'chmod +x README.md; rm link; ln -s nowhere link; ln -s src dir-link; mv src/a.txt moved.txt; : >empty',
  'odd file names': `for name in 'a b' ' lead' 'trail ' -rf '"q"' 'back\\slash' 'ü✓' '*' ':(top)x' 'tab\there' 'new\nline'; do
    echo x >"./$name"; echo y >"src/$name"; done`,
  'an edit that keeps the size, straight after the checkout': 'echo jello >README.md',
  'files and directories that swap places':
    'rm README.md; mkdir README.md; echo in >README.md/x; rm -r docs; echo file >docs; mv src lib; ln -s lib src',
  'commits on another branch':
    'git switch -qc other; echo a >a; git add a; git commit -qm a; echo b >>a; git rm -q link',
  'a branch with no commit': 'git checkout -q --orphan fresh; echo a >a',
  'a merge left half done': `git switch -qc side; echo side >README.md; git commit -qam side; git switch -q -
    echo main >README.md; git commit -qam main; ! git merge side; grep -q '<<<<' README.md`,
  'repositories in subfolders': `git init -q 'new ü'; echo a >'new ü/a'; git init -q 'new ü/deep'; echo b >'new ü/deep/b'
    git init -q src; echo c >src/c; git init -q void`,
  'a nested repository that the agent committed, in place of a file': `rm README.md; git init -q README.md
    (cd README.md; echo a >a; git add a; git -c user.name=a -c user.email=a@example.com commit -qm a)
    git add -A; git commit -qm nested`,
  'ignored files that are tracked or committed':
    'echo more >>tracked.log; echo forced >forced.log; git add -f forced.log; git commit -qm forced; echo on >>forced.log',
  'an ignored, tracked file that was a directory in the last commit': `rm tracked.log; mkdir tracked.log; echo x >tracked.log/x
    git add -Af; git commit -qm directory; rm -r tracked.log; echo back >tracked.log`,
  'index flags': `git update-index --assume-unchanged README.md; git update-index --skip-worktree src/a.txt
    echo x >>README.md; echo x >>src/a.txt`,
  'a .git that the agent replaced': 'rm -rf .git; git init -q; echo a >a',
  'every file deleted': 'git rm -rq .',
};

test.each(Object.entries(edits))('the patch gives the same files after %s', async (_, script) => {
  const checkout = await open();
  await run(checkout, script);
  await expectExactPatch(checkout);
});

test('an untouched checkout has an empty patch', async () => {
  const checkout = await open();
  expect(await unwrap(checkout.changes())).toHaveLength(0);
  expect(await changedPaths(checkout)).toEqual([]);
  expect(await run(checkout, 'git status --porcelain')).toBe('');
});

test('changedFiles says what happened to each file', async () => {
  const checkout = await open();
  await run(checkout, 'echo x >>README.md; rm logo.png; echo new >R100; mv src/a.txt src/z.txt; rm link; echo x >link');
  expect(await unwrap(checkout.changedFiles())).toMatchObject([
    { path: 'R100', status: 'added' },
    { path: 'README.md', status: 'modified' },
    { path: 'link', status: 'modified' },
    { path: 'logo.png', status: 'deleted' },
    { path: 'src/z.txt', status: 'renamed', previousPath: 'src/a.txt' },
  ]);
});

test('each reading is complete, and depends on no earlier one', async () => {
  const checkout = await open();
  await run(checkout, 'echo one >one; echo out >out.txt; rm tracked.log');
  await expectExactPatch(checkout);
  await run(checkout, 'echo two >two; echo back >tracked.log');
  await Promise.all([expectExactPatch(checkout), expectExactPatch(checkout), expectExactPatch(checkout)]);
  await run(checkout, 'echo out.txt >>.gitignore');
  expect(await changedPaths(checkout)).toEqual(['.gitignore', 'one', 'tracked.log', 'two']);
  expect(readdirSync(join(sandbox.root, '.sandbay/tmp'))).toEqual([]);
});

test('ignored files and the leftovers of atomic writes are out', async () => {
  const checkout = await open();
  await run(
    checkout,
    `echo x >src/.sandbay-1.tmp; git add -A; git commit -qm all; echo x >.sandbay-2.tmp; echo x >debug.log
    git init -q sub; echo x >sub/a.log; echo x >sub/a`,
  );
  expect(await changedPaths(checkout)).toEqual(['sub/a']);
});

test('the agent’s index is never touched, even while it is locked', async () => {
  const checkout = await open();
  const index = await run(checkout, 'echo a >a; git add a; echo b >b; echo "$PWD/.git/index"');
  await run(checkout, 'touch "$(git rev-parse --git-path index).lock"');
  const state = () => [readFileSync(index, 'hex'), lstatSync(index).mtimeMs];
  const before = state();
  await expectExactPatch(checkout);
  expect(state()).toEqual(before);
});

test('no git setting, variable or hook changes a checkout or its patch', async () => {
  const edit = "printf 'a\\r\\n' >crlf.txt; echo x >>src/a.txt; chmod +x README.md; echo x >hidden; echo x >ü";
  const plain = await open();
  await run(plain, edit);
  const configured = await scratch.sandbox({ GIT_DIFF_OPTS: '-u0', GIT_GLOB_PATHSPECS: '1' });
  await run(
    await open(configured),
    `common=$(git rev-parse --git-common-dir); mkdir -p ~/.config/git
    echo hidden | tee "$common/info/exclude" >~/.config/git/ignore
    echo '* filter=upper -diff' | tee "$common/info/attributes" >~/.config/git/attributes
    for hook in post-checkout post-index-change reference-transaction; do
      printf '#!/bin/sh\\ntouch "%s/ran"; exit 1' ~ >"$common/hooks/$hook"; chmod +x "$common/hooks/$hook"
    done
    for scope in --global --local; do
      for setting in core.autocrlf=true core.fileMode=false core.symlinks=false core.quotePath=false diff.noprefix=true \\
        color.ui=always diff.external=false filter.upper.clean=rev filter.upper.smudge=rev; do
        git config $scope $(echo $setting | tr = ' ')
      done
    done`,
  );
  const checkout = await open(configured);
  await run(checkout, edit);
  expect(await unwrap(checkout.changes())).toEqual(await unwrap(plain.changes()));
  await run(checkout, 'test ! -e ~/ran');
});

test('.gitattributes applies as it would to a commit', async () => {
  const checkout = await open();
  await run(checkout, "echo '*.bat text eol=crlf' >.gitattributes; printf 'line\\r\\n' >run.bat");
  expect(Buffer.from(await unwrap(checkout.changes())).toString()).toContain('+line\n');
});

test('a patch larger than the cap on output arrives whole', async () => {
  const checkout = await open();
  await unwrap(
    sandbox.writeFile({ path: `${checkout.directory}/big`, content: `${'x'.repeat(1023)}\n`.repeat(17_000) }),
  );
  const patch = Buffer.from(await unwrap(checkout.changes()));
  expect(patch.subarray(patch.indexOf('+xxx'))).toHaveLength(1025 * 17_000);
});

test('a failure of git is an error, never an empty patch, and close then removes nothing', async () => {
  const checkout = await open(await scratch.sandbox());
  await run(checkout, 'echo work >work; rm -f "$(cat .git/objects/info/alternates)"/pack/*');
  expect((await checkout.changes())._unsafeUnwrapErr()).toMatchObject({
    code: 'WorkspaceFailed',
    operation: 'changes',
    details: { step: 'changes', stderr: expect.stringMatching(/fatal|error/) },
  });
  expect((await checkout.close())._unsafeUnwrapErr().code).toBe('WorkspaceFailed');
  expect(await run(checkout, 'cat work')).toBe('work');
});

// Root can read any directory, so git is run without root's capabilities.
async function unprivilegedSandbox() {
  if (process.getuid?.() !== 0) return sandbox;
  const bin = scratch.directory();
  const script = `#!/bin/sh\nexec bwrap --dev-bind / / --unshare-user --cap-drop ALL '${sh(bin, 'command -v git')}' "$@"`;
  writeFileSync(join(bin, 'git'), script, { mode: 0o755 });
  return scratch.sandbox({ PATH: `${bin}:${process.env.PATH}` });
}

test('a directory or file that cannot be read is an error that names it', async () => {
  const checkout = await open(await unprivilegedSandbox());
  await run(checkout, 'mkdir shut; echo x >shut/x; echo x >>README.md');
  for (const name of ['shut', 'docs', 'README.md', '.gitignore']) {
    await run(checkout, `chmod 0 ${name}`);
    const result = await checkout.changes();
    await run(checkout, `chmod u+rwX ${name}`);
    expect(result._unsafeUnwrapErr().message).toContain(name);
  }
  expect(await changedPaths(checkout)).toEqual(['README.md', 'shut/x']);
});

test('a name that git refuses is an error that names it', async () => {
  const checkout = await open();
  await run(checkout, 'echo work >git~1');
  expect((await checkout.changes())._unsafeUnwrapErr().message).toContain('git refuses: git~1');
});

test('a local path hides nothing that takes its place or its parent’s', async () => {
  const checkout = await open();
  for (const file of ['.env', 'docs/guide.md'])
    await unwrap(checkout.writeLocalFile({ path: file, content: 'secret' }));
  await run(checkout, 'rm -r .env docs; mkdir .env; echo a >.env/a; echo b >docs');
  expect(await changedPaths(checkout)).toEqual(['.env/a', 'docs', 'docs/guide.md']);
});

test('local files stay out of the patch, in their own session only', async () => {
  const [checkout, other] = await Promise.all([open(), open()]);
  await run(checkout, 'ln -s src alias');
  for (const file of ['.env', 'src/a.txt', 'link', 'new/deep/*', 'alias/via', `${checkout.directory}/absolute`]) {
    await unwrap(checkout.writeLocalFile({ path: file, content: 'secret' }));
  }
  expect(await run(checkout, 'echo x >new/deep/seen; git add -A; git commit -qm all; cat .env link')).toBe(
    'secretsecret',
  );
  expect(await changedPaths(checkout)).toEqual(['alias', 'new/deep/seen']);
  await run(other, 'echo x >.env');
  expect(await changedPaths(other)).toEqual(['.env']);
});

test('a local file must be a file inside the checkout', async () => {
  const checkout = await open();
  await run(checkout, 'ln -s .. up');
  const code = async (file: string) =>
    (await checkout.writeLocalFile({ path: file, content: '' }))._unsafeUnwrapErr().code;
  for (const file of ['../x', '.', '.git', 'up/made/x']) expect(await code(file)).toBe('InvalidInput');
  expect(await code('src')).toBe('IsDirectory');
  expect(readdirSync(sandbox.root)).not.toContain('made');
});

test('new attributes apply to untouched files, however old they are', async () => {
  const source = hostRepository({ path: scratch.repository("printf 'a\\r\\n' >old.txt") });
  const checkout = await unwrap(createWorkspace({ source }).open({ sessionId: 'attributes', sandbox }));
  await run(checkout, 'touch -t 200001010000 old.txt');
  expect(await changedPaths(checkout)).toEqual([]);
  await run(checkout, "echo '*.txt text' >.gitattributes");
  expect(await changedPaths(checkout)).toEqual(['.gitattributes', 'old.txt']);
  await run(checkout, 'rm .gitattributes');
  expect(await changedPaths(checkout)).toEqual([]);
});
