import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import program from './master.sh.ts';

test('a client that fails at once is known to have ended, though its watcher misses a TERM', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'sandbay-master-'));
  const failing = ['-F', join(folder, 'no-config'), 'nowhere'];
  const deaf = `trap '' TERM; exec sh -c "$0" sh "$@"`;
  const child = spawn('sh', ['-c', deaf, program, folder, ...failing], { detached: true });
  onTestFinished(() => void child.kill('SIGKILL'));
  await vi.waitUntil(() => child.exitCode !== null, { timeout: 20_000 });
  expect(existsSync(folder)).toBe(false);
});
