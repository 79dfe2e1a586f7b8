import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { alone } from './alone.ts';

test('calls that come at the same moment all get their turn, one after another', async () => {
  const steps = [];
  async function work() {
    steps.push('in');
    await sleep(20);
    steps.push('out');
  }
  await Promise.all([1, 2, 3].map(() => alone(`/tree-${process.pid}`, work)));
  expect(steps).toEqual(['in', 'out', 'in', 'out', 'in', 'out']);
});
