import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { clock, readProcTable, readPsTable } from './table.ts';

const readers = [['ps', readPsTable, Date.now, 5000]];
if (process.platform === 'linux') readers.push(['/proc', readProcTable, clock, 0]);

test.each(readers)('%s describes a real process', async (_name, read, now, slack) => {
  const before = now();
  const env = { PATH: process.env.PATH, NOT_MARK: 'wrong', MARK: 'right' };
  const child = spawn(process.execPath, ['-e', 'console.log(); process.stdin.resume()'], { env, detached: true });
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  const entry = (await read()).find(({ pid }) => pid === child.pid);
  expect(entry).toMatchObject({ parent: process.pid, session: child.pid, zombie: false });
  expect([entry.variable('MARK'), entry.variable('ARK')]).toEqual(['right', undefined]);
  expect(entry.startedAt).toBeGreaterThanOrEqual(before - slack);
  expect(entry.startedAt).toBeLessThanOrEqual(now() + slack);
});

test.runIf(process.platform === 'linux')('/proc is read without the kernel’s own threads', async () => {
  const table = await readProcTable();
  const maker = table.find(({ name }) => name === 'kthreadd');
  expect(table.map(({ pid }) => pid)).toEqual(expect.arrayContaining([process.pid, process.ppid]));
  // One may be born during the reading.
  expect(table.filter(({ parent, name }) => parent === maker?.pid && name.startsWith('ksoftirqd'))).toEqual([]);
});
