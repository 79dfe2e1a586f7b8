import { readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onlyIfThorough } from '../../scripts/fixtures/thorough.ts';
import { sh, user } from './fixtures/user.ts';

test('`run` names `apply`, which survives a kill, names conflicts, and takes a reused id for new work', async ({
  skip,
}) => {
  skip(...onlyIfThorough);
  const { repo, write, start, sandbay } = user();
  const run = (script) => sandbay('run', '--on', 'local', '--id', 'box', ...sh(script));
  const ran = await run('echo agent > README.md; echo {} > sandbay.json; for i in $(seq 30); do echo $i > f$i; done');
  expect(ran.stderr).toContain('`sandbay apply box --on local`');
  write({ 'README.md': 'mine\n' });

  const killed = start(['apply', 'box']);
  const watcher = watch(repo, (_, name) => name === 'f1' && killed.child.kill('SIGKILL'));
  await killed.done;
  watcher.close();
  expect(await sandbay('apply', 'box')).toMatchObject({ code: 0, stderr: expect.stringContaining('in README.md') });
  expect(readdirSync(repo)).toHaveLength(33);
  expect(readFileSync(join(repo, 'README.md'), 'utf8')).toBe('<<<<<<< yours\nmine\n=======\nagent\n>>>>>>> agent\n');

  write({ 'sandbay.json': '{ }\n' });
  const conflicted = await sandbay('apply', 'box', '--again', '--json');
  expect([conflicted.code, JSON.parse(conflicted.stdout).changesProjectFile]).toEqual([1, true]);
  expect(conflicted.stderr).toMatch(/changes sandbay.json.*\n {2}sandbay.json: you both changed it/s);

  await sandbay('run', '--on', 'local', '--id', 'box', '--no-config', ...sh('touch other'));
  expect(await sandbay('apply', 'box')).toEqual({ code: 0, stdout: 'added    other\n', stderr: '' });
});
