import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { memoryWatcher } from './memory-kills.ts';

// A plain file stands for the kernel's count. `npm run limits` has real kills.
test('a kill explains one failure, and none that started after it', () => {
  const directory = mkdtempSync(join(tmpdir(), 'sandbay-kills-'));
  const count = (kills: number): void => writeFileSync(join(directory, 'events'), `oom 9\noom_kill ${kills}\n`);
  count(0);
  const events = openSync(join(directory, 'events'), 'r');
  onTestFinished(() => {
    closeSync(events);
    rmSync(directory, { recursive: true });
  });
  const watch = memoryWatcher(events);
  const start = () => {
    const explains = watch?.();
    return (exitCode: number) => explains?.({ outcome: 'exited', exitCode });
  };
  const [passing, make, other] = [start(), start(), start()];
  count(1);
  expect([passing(0), make(2), other(1), start()(137)]).toEqual([false, true, false, false]);
  const [killed, beside] = [start(), start()];
  count(2);
  expect([killed(137), beside(1)]).toEqual([true, false]);
});
