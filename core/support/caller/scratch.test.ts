import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pidSpace } from './pids.ts';
import { clearScratch, makeScratch } from './scratch.ts';

test('a later call removes what a dead process left, and nothing that may be in use', async () => {
  const top = await makeScratch('test');
  onTestFinished(top.remove);
  const child = spawn('cat');
  onTestFinished(() => void child.kill());
  const make = (name) => mkdirSync(join(top.path, name), { recursive: true });
  const theirs = make(`sandbay-publish-${pidSpace()}-${child.pid}-abcdef`);
  const [recent, old] = ['recent', 'oldest'].map((end) => make(`sandbay-apply-${'0'.repeat(20)}-1-${end}`));
  const [ours, foreign] = [(await makeScratch('update', top.path)).path, make('sandbay-other')];
  for (const path of [theirs, old, ours, foreign]) utimesSync(path, 0, 0);
  await clearScratch(top.path);
  expect([theirs, recent, ours, foreign, old].map(existsSync)).toEqual([true, true, true, true, false]);

  child.kill('SIGKILL');
  await once(child, 'exit');
  await (await makeScratch('lfs', top.path)).remove();
  expect(existsSync(theirs)).toBe(false);
});
