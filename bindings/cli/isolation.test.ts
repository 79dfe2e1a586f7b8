import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sh, user } from './fixtures/user.ts';

test('run is jailed unless told otherwise, and the other commands find both kinds', async () => {
  const { home, sandbay, ids } = user();
  const outside = join(home, 'outside.txt');
  writeFileSync(outside, 'mine');
  const look = ['--', 'test', '-e', outside];
  const runs = await Promise.all([
    sandbay('run', '--keep', '--id', 'jailed', ...look),
    sandbay('run', '--keep', '--id', 'free', '--on', 'local', ...look),
  ]);
  expect(runs.map(({ code }) => code)).toEqual([1, 0]);
  const execs = await Promise.all(['jailed', 'free'].map((id) => sandbay('exec', id, ...look)));
  expect(execs.map(({ code }) => code)).toEqual([1, 0]);
  expect(JSON.parse((await sandbay('ls', '--json')).stdout).map(({ id }) => id)).toEqual(['free', 'jailed']);
  expect((await sandbay('rm', 'jailed', 'free')).code).toBe(0);
  expect(await ids()).toEqual([]);
});

test('without bubblewrap, run and doctor name the remedy and --on local, and nothing runs', async () => {
  const { home, env, sandbay, ids } = user();
  env.PATH = join(home, 'bin');
  mkdirSync(env.PATH);
  for (const name of ['git', 'sh']) {
    symlinkSync(execFileSync('sh', ['-c', 'command -v "$0"', name], { encoding: 'utf8' }).trim(), join(env.PATH, name));
  }
  const [run, doctor, ls] = await Promise.all([sandbay('run', ...sh('echo I-ran')), sandbay('doctor'), sandbay('ls')]);
  expect([run.code, doctor.code, ls.code]).toEqual([125, 1, 0]);
  for (const text of [run.stderr, doctor.stdout]) expect(text).toMatch(/bubblewrap.*--on docker:.*--on local/s);
  expect(run.stderr).not.toContain('I-ran');
  expect(await ids()).toEqual([]);
});
