import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../fixtures/mcp-client.ts';
import { sh, user } from './fixtures/user.ts';

test('a project file grants nothing until it is trusted, and nothing more when an agent edits it', async () => {
  const { home, git, commit, sandbay, ids } = user();
  for (const name of ['data', 'results']) mkdirSync(join(home, name));
  writeFileSync(join(home, 'data/input'), 'shared\n');
  commit({ 'sandbay.json': '{"readable": ["~/data"], "setup": "echo prepared > built"}\n' });

  const refused = await sandbay('run', ...sh('echo I-ran'));
  expect(refused.code).toBe(125);
  expect(refused.stderr).toContain(`is not trusted yet. It would:\n  let the jail read: ${home}/data\n  run, with`);
  expect(refused.stderr).not.toContain('I-ran');
  expect((await sandbay('trust')).stdout).toContain('let the jail read');

  const script =
    'cat "$0/data/input" built > "$0/results/out"; touch "$0/data/x" || echo \'{"writable": ["~"]}\' > sandbay.json';
  const ran = await sandbay('run', '--writable', '../results', ...sh(script), home);
  expect(readFileSync(join(home, 'results/out'), 'utf8'), ran.stderr).toBe('shared\nprepared\n');
  expect(ran.stdout.match(/^diff .*/gm)).toEqual(['diff --git a/sandbay.json b/sandbay.json']);

  git(['apply'], ran.stdout);
  const widened = await sandbay('run', ...sh('echo I-ran'));
  expect(widened.stderr).toContain(
    `has changed since you trusted it. It would:\n  (new) let the jail read and write: ${home}\n`,
  );
  const without = await sandbay('run', '--no-config', '--on', 'local', '--readable', home, ...sh('echo I-ran'));
  expect([without.code, without.stderr]).toEqual([125, expect.stringContaining('--readable needs a jail')]);
  expect(await ids()).toEqual([]);
});

test('a failed set-up shows its output, runs no program and keeps nothing', async () => {
  const { sandbay, ids } = user();
  const setup = ['--setup', 'echo "no $WHAT [$MINE]"; exit 3', '--setup-env', 'WHAT=luck', '--env', 'MINE'];
  const { code, stderr } = await sandbay('run', ...setup, ...sh('echo I-ran'));
  expect([code, stderr]).toEqual([125, expect.stringContaining('no [WHAT] []')]);
  expect(stderr).toMatch(/\nsandbay: Nothing was run or kept, .* exited with 3\.\n$/);
  expect([await ids(), JSON.parse((await sandbay('ls', '--snapshots', '--json')).stdout)]).toEqual([[], []]);
});

test('an MCP tool works after the set-up, and its result names a blocked host once', { tags: 'thorough' }, async () => {
  const { call, seen, client, ended } = await connect(user(), '--setup', 'echo prepared > built');
  const command = 'cat built; curl -so /dev/null http://docs.invalid/';
  const notice = 'Blocked docs.invalid. To admit it, run `sandbay allow \\S+ docs.invalid`.* --allow-host docs.invalid';
  expect((await call('bash', { command })).text).toMatch(new RegExp(`^prepared\n.*${notice}$`, 's'));
  expect((await call('bash', { command })).text).not.toContain('Blocked');
  await client.close();
  await ended;
  expect(seen.stderr).toMatch(new RegExp(notice));
});
