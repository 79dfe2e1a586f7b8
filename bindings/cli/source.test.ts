import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { sh, user } from './fixtures/user.ts';

test('--dirty starts from the working tree, and its patch applies there', async () => {
  const { sandbay, git, repo } = user();
  writeFileSync(join(repo, 'README.md'), 'mine\n');
  writeFileSync(join(repo, '.env'), 'A=1\n');
  const { stdout } = await sandbay('run', '--dirty', '--include', '.env', ...sh('cat .env >>README.md; rm .env'));
  git(['apply'], stdout);
  expect(['README.md', '.env'].map((name) => readFileSync(join(repo, name), 'utf8'))).toEqual(['mine\nA=1\n', 'A=1\n']);
  expect((await sandbay('run', '--include', '.env', ...sh(':'))).stderr).toContain('Add --dirty');
});

test('--repo takes a URL', async () => {
  const { sandbay, repo } = user();
  const result = await sandbay('run', '--repo', pathToFileURL(repo).href, ...sh('cat README.md'));
  expect(result).toEqual({ code: 0, stdout: '', stderr: 'hello\n' });
});
