import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { burst, crowd } from './crowd.ts';
import { growth } from './growth/measure.ts';
import { triedByTests } from './limits/index.ts';
import { plantedLeak } from './soak.ts';
import { onStage } from './stage.ts';

describe.skipIf(process.platform !== 'linux')('the load checks, which read /proc', () => {
  test('a few sandboxes work at once, and leave nothing', () => onStage(crowd('native', 2)));

  test('a few commands at once each give their own output', () => onStage(burst('local', 10)));

  test('a leak is seen on either side', () => onStage(plantedLeak));

  test('cost that grows with the square of the size fails', async () => {
    let user = 0;
    const usage = vi.spyOn(process, 'cpuUsage').mockImplementation(() => ({ user, system: 0 }));
    onTestFinished(() => usage.mockRestore());
    const square = { size: 10, prepare: async (size) => async () => (user += size ** 2 * 1e7) };
    await expect(onStage(growth(square))).rejects.toThrow('×100');
  });
});

test.each(Object.entries(triedByTests))('the test that tries the limit %s is still there', (_name, check) => check());
