import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sh, user } from './fixtures/user.ts';

test('a kept sandbox takes its variables again, in its subfolder, but only by a plan that the user made', async () => {
  const { home, repo, env, commit, start, sandbay } = user();
  commit({ 'sub/file': 'one\n' });
  const flags = ['--on', 'local', '--keep', '--json', '--env', 'MINE', '--env', 'OTHER=typed-value'];
  const { id } = JSON.parse((await start(['run', ...flags, '--', 'true'], 'pipe', join(repo, 'sub')).done).stdout);
  expect(id).toMatch(/^[a-z]+-[a-z]+$/);
  await sandbay('stop', id);
  const path = join(home, '.local/state/sandbay/sandboxes', id, 'sandbox.json');
  expect(readFileSync(path, 'utf8')).not.toMatch(/typed-value|passed/);

  const show = () => sandbay('exec', id, ...sh('echo "${PWD##*/} $MINE,$OTHER"'));
  env.MINE = 'newer';
  expect(await show()).toMatchObject({
    stdout: 'sub newer,\n',
    stderr: 'sandbay: The sandbox lost OTHER when it stopped. Pass each with --env NAME=value.\n',
  });
  env.MINE = undefined;
  expect((await show()).stderr).toContain('Export it, or pass --env MINE=value.');

  writeFileSync(path, readFileSync(path, 'utf8').replace('"text": "MINE"', '"text": "OTHER"'));
  expect(await show()).toMatchObject({ stdout: 'run ,\n', stderr: expect.stringContaining('has been changed') });
});
