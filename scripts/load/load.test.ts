import { pbkdf2Sync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { burst, crowd } from './crowd.ts';
import { growth } from './growth/measure.ts';
import { trials } from './limits/index.ts';
import { testedIn } from './limits/trial.ts';
import { plantedLeak } from './soak.ts';
import { onStage } from './stage.ts';

describe.skipIf(process.platform !== 'linux')('the load checks, which read /proc', () => {
  test('a few sandboxes work at once, and leave nothing', () => onStage(crowd('native', 2)));

  test('a few commands at once each give their own output', () => onStage(burst('local', 10)));

  test('a leak is seen on either side', () => onStage(plantedLeak));

  test('cost that grows with the square of the size fails, and linear cost passes', { tags: 'thorough' }, async () => {
    const hashing = (rounds) => ({
      size: 1,
      prepare: async (size) => async () => pbkdf2Sync('', '', rounds(size), 32, 'sha256'),
    });
    await onStage(growth(hashing((size) => size * 200_000)));
    await expect(onStage(growth(hashing((size) => size ** 2 * 100_000)))).rejects.toThrow('ten times as many');
  });

  test('a limit’s trial runs the test that it names, and fails if that has gone', { tags: 'thorough' }, async () => {
    expect(await onStage(trials.attempts)).toContain('passed');
    await expect(onStage(testedIn('core/runs/ids.test.ts', 'no such title'))).rejects.toThrow('No test in');
  });
});
