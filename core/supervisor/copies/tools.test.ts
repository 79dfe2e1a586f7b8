import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runProgram } from './tools.ts';

test('an abort ends a program whose child would outlive it and keep its output open', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'sandbay-tools-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [began, controller] = [join(folder, 'began'), new AbortController()];
  const script = 'while [ -d "$1" ]; do sleep 0.1; done & : >"$1/began"; wait';
  const running = runProgram(['/bin/sh', '-c', script, 'sh', folder], controller.signal, { ownSession: true });
  await vi.waitUntil(() => existsSync(began), { timeout: 20_000 });
  controller.abort();
  await expect(running).rejects.toMatchObject({ code: 'Aborted' });
});
