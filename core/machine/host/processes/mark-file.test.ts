import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, readdirSync } from 'node:fs';
import { afterAll, expect, onTestFinished, test } from 'vitest';

// As on macOS. `env -i` stands for a program whose variables are hidden.
const { platform } = process;
Object.defineProperty(process, 'platform', { value: 'darwin' });
afterAll(() => void Object.defineProperty(process, 'platform', { value: platform }));
const { launch } = await import('./launch.ts');
const { marksIn, openMarks } = await import('./mark-file.ts');
const { processTable } = await import('./table.ts');
const { endTree, send } = await import('./tree.ts');

const marker = `SANDBAY_MARK_${crypto.randomUUID().replaceAll('-', '')}`;
const entryOf = async (pid: number) => (await processTable()).find((entry) => entry.pid === pid && !entry.zombie);

test('an orphan with no variables is ended by the mark that it holds, and a stranger that names it is not', async () => {
  const stranger = spawn('sh', ['-c', 'read line', `${marker}=a`]);
  onTestFinished(() => void stranger.kill());
  const argv = ['bash', '-c', 'set -m; env -i sleep 600 >/dev/null 2>&1 & echo $!'];
  const env = { PATH: process.env.PATH, [marker]: 'a', SANDBAY_SETUP_b: '1', SECRET: 'no' };
  const child = await launch({ argv, cwd: '/', env, stdin: false }, undefined);
  const [[printed]] = await Promise.all([once(child.stdout, 'data'), once(child.process, 'exit')]);
  const orphan = Number(printed);
  onTestFinished(async () => void ((await entryOf(orphan))?.name === 'sleep' && send(orphan, 'SIGKILL')));
  await expect.poll(async () => (await entryOf(orphan))?.name).toBe('sleep');
  const entry = await entryOf(orphan);
  expect([marker, 'SANDBAY_SETUP_b', 'SECRET'].map(entry.variable)).toEqual(['a', '1', undefined]);

  expect(await endTree((one) => one.variable(marker) === 'a')).toBe(true);
  expect([await entryOf(orphan), (await entryOf(stranger.pid))?.pid]).toEqual([undefined, stranger.pid]);
  expect(readdirSync('/tmp').filter((name) => name.includes(marker))).toEqual([]);
});

test('a host bears its own mark, and not that of a command that it is starting', async () => {
  const descriptors = [openMarks('host', { [marker]: 'host' }), openMarks('marks', { SANDBAY_MARK_view: '1' })];
  const own = await entryOf(process.pid);
  descriptors.forEach(closeSync);
  expect([marker, 'SANDBAY_MARK_view'].map(own.variable)).toEqual(['host', undefined]);
});

test('a name holds only marks, and the command’s own however many there are', () => {
  const outer = Object.fromEntries([...'0123456789'].map((digit) => [`SANDBAY_MARK_${digit.repeat(32)}`, 'x']));
  const name = marksIn({ ...outer, SANDBAY_MARK_odd: '../x', [marker]: 'a' });
  expect(name).toMatch(new RegExp(`^${marker}=a(,SANDBAY_MARK_\\d+=x){3}$`));
});
