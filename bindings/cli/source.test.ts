import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { sh, user } from './fixtures/user.ts';

test('--dirty starts from the working tree, and its patch applies there', async () => {
  const { sandbay, git, repo } = user();
  writeFileSync(join(repo, 'README.md'), 'mine\n');
  writeFileSync(join(repo, '.env'), 'A=1\n');
  const { stdout } = await sandbay(
    'run',
    '--dirty',
    '--include',
    join(repo, '.env'),
    ...sh('cat .env >>README.md; rm .env'),
  );
  git(['apply'], stdout);
  expect(['README.md', '.env'].map((name) => readFileSync(join(repo, name), 'utf8'))).toEqual(['mine\nA=1\n', 'A=1\n']);
});

test('git in a run answers as in the source, and --ref with a tag shows nothing later', async () => {
  const { sandbay, git, commit } = user();
  git(['config', 'user.name', 'Ann O’Neil']);
  git(['branch', '-M', 'main']);
  git(['tag', 'v1']);
  commit({ fix: 'later\n' });
  git(['switch', '-qc', 'feature']);
  commit({ feature: 'new\n' });
  const questions = 'git describe --tags; git diff --name-only main; git rev-list --all --count; git config user.name';
  const run = async (...flags) => (await sandbay('run', '--on', 'local', ...flags, ...sh(questions))).stderr;
  expect(await Promise.all([run(), run('--ref', 'v1')])).toEqual([
    `${git(['describe', '--tags'])}feature\n3\nAnn O’Neil\n`,
    'v1\n1\nAnn O’Neil\n',
  ]);
});

test('--repo takes a URL', async () => {
  const { sandbay, repo } = user();
  const result = await sandbay('run', '--repo', pathToFileURL(repo).href, ...sh('cat README.md'));
  expect(result).toEqual({ code: 0, stdout: '', stderr: 'hello\n' });
});

test('a run starts in the folder that it was called from, and says what it leaves out', async () => {
  const { start, repo, write, commit } = user();
  commit({ 'apps/shop/NAME': 'shop\n', '.gitignore': '.env\n' });
  write({ 'README.md': 'mine\n', 'apps/shop/.env': 'A=1\n', 'apps/new/NAME': 'new\n' });
  const from = (folder, ...args) => start(['run', '--on', 'local', ...args], 'pipe', join(repo, folder)).done;
  const [shop, fresh] = await Promise.all([
    from('apps/shop', '--include', '.env', ...sh('cat NAME .env; echo x >>NAME')),
    from('apps/new', ...sh('echo I-ran')),
  ]);
  expect(shop.stderr).toContain('leaves out your uncommitted changes to README.md, apps/new/. To start from them');
  expect(shop.stderr).toContain('\nshop\nA=1\n');
  expect(shop.stdout).toContain('diff --git a/apps/shop/NAME');
  expect([fresh.code, fresh.stderr]).toEqual([
    125,
    expect.stringMatching(/no folder "apps\/new" to start in[^\n]*\n$/),
  ]);
});
