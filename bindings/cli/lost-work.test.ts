import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, sh, user } from './fixtures/user.ts';

/** Runs a line as someone who has pasted it into a shell. */
const paste = ({ env, repo }, line, cwd = repo) =>
  execFileSync('sh', ['-c', `sandbay() { "$NODE" "$CLI" "$@"; }; ${line}`], {
    cwd,
    env: { ...env, NODE: process.execPath, CLI: cli },
    encoding: 'utf8',
    stdio: 'pipe',
  });

test('after `run | git apply` in a subfolder, the line that it prints applies the rest', async () => {
  const someone = user();
  const { commit, repo, home, ids, sandbay } = someone;
  commit({ 'apps/sh[o]p/a': 'old\n' });
  const folder = join(repo, 'apps/sh[o]p');
  const run = `sandbay run --id box -- sh -c 'echo new > a; echo new > ../../README.md' 2> ~/told | git apply`;
  paste(someone, run, folder);
  expect([readFileSync(join(repo, 'README.md'), 'utf8'), await ids()]).toEqual(['hello\n', []]);

  const [, line] = /`(sandbay .*)` brings them all/.exec(readFileSync(join(home, 'told'), 'utf8'));
  paste(someone, line, folder);
  expect(['README.md', 'apps/sh[o]p/a'].map((path) => readFileSync(join(repo, path), 'utf8'))).toEqual([
    'new\n',
    'new\n',
  ]);

  const [{ name }] = JSON.parse((await sandbay('ls', '--saved', '--json')).stdout);
  expect((await sandbay('rm', '--saved', name)).code).toBe(0);
  expect(await sandbay('diff', 'box')).toMatchObject({ code: 125, stdout: '' });
});

test('a side branch, a stash and a worktree keep the sandbox, and the lines that it prints give them', async () => {
  const someone = user();
  const script = `git switch -qc side; echo on-a-branch > a; git add a; git commit -qm Side; git switch -q -
    echo in-a-stash >> README.md; git stash -q
    git worktree add -q -b feat .claude/worktrees/feat; echo in-a-worktree > .claude/worktrees/feat/b`;
  const { code, stdout, stderr } = await someone.sandbay('run', '--id', 'box', '--json', ...sh(script));
  expect([code, JSON.parse(stdout).kept], stderr).toEqual([0, true]);
  const lines = stderr.match(/(?<=`)sandbay exec .*(?=`$)/gm);
  const work = atob(JSON.parse(stdout).patchBase64) + paste(someone, lines.join('\n'));
  for (const marker of ['on-a-branch', 'in-a-stash', 'in-a-worktree']) expect(work).toContain(`+${marker}`);

  expect(await someone.sandbay('rm', 'box')).toMatchObject({ code: 125, stderr: expect.stringContaining(lines[0]) });
  expect(await someone.ids()).toEqual(['box']);
});

test('ignored files and those beside the checkout are named, and `diff --all` gives them', async () => {
  const { commit, sandbay, git, repo, ids } = user();
  commit({ '.gitignore': 'lib/\n' });
  const script = 'mkdir -p src/lib; echo util > src/lib/util.ts; echo notes > ../notes.md; echo more >> README.md';
  const { stdout, stderr } = await sandbay('run', '--id', 'box', ...sh(script));
  expect([stdout.match(/^diff .*/gm).length, await ids()]).toEqual([1, []]);
  expect(stderr).toMatch(/src\/lib\/.*notes\.md.*`sandbay diff box --all`/);
  git(['apply'], (await sandbay('diff', 'box', '--all')).stdout);
  const paths = ['README.md', 'src/lib/util.ts', 'beside-the-checkout/notes.md'];
  expect(paths.map((path) => readFileSync(join(repo, path), 'utf8'))).toEqual(['hello\nmore\n', 'util\n', 'notes\n']);
});

test('a program that cannot be started leaves the file of --out as it was', { tags: 'thorough' }, async () => {
  const { sandbay, write, repo, ids } = user();
  write({ 'fix.patch': 'earlier work' });
  const { code, stdout } = await sandbay('run', '--json', '--out', 'fix.patch', '--', 'no-such-agent');
  expect([code, JSON.parse(stdout).out, await ids()]).toEqual([127, undefined, []]);
  expect(readFileSync(join(repo, 'fix.patch'), 'utf8')).toBe('earlier work');
});

test('where no patch can be saved, run still gives it, and keeps the sandbox', { tags: 'thorough' }, async () => {
  const { sandbay, provider, home, ids } = user();
  await (await provider.create())._unsafeUnwrap().destroy();
  writeFileSync(join(home, '.local/state/sandbay/saved'), '');
  const { code, stdout, stderr } = await sandbay('run', '--id', 'box', ...sh('echo work > a'));
  expect([code, stdout, await ids()]).toEqual([0, expect.stringContaining('+work'), ['box']]);
  expect(stderr).toMatch(/Cannot save the patch in .*\n.*box is kept/);
  expect((await sandbay('rm', 'box')).stderr).toMatch(/Cannot save the patch .* add --force/);
  expect(existsSync(join(home, '.local/state/sandbay/sandboxes/box'))).toBe(true);
});
