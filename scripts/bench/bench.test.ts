import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { interleave } from './sample.js';
import { judge, withFigures } from './table.ts';

test.each([
  [{ atMostTimes: 1.3 }, 12, 10, true],
  [{ atMostTimes: 1.3 }, 14, 10, false],
  [{ atMostTimes: 1.3, plus: 50 }, 179, 100, true],
  [{ atMostTimes: 1.3, plus: 50 }, 181, 100, false],
  [{ timesFaster: 5 }, 2, 11, true],
  [{ timesFaster: 5 }, 2, 9, false],
  [{ growsAtMost: 100 }, 140, 50, true],
  [{ growsAtMost: 100 }, 160, 50, false],
  [{ atMostTimes: 2 }, Number.NaN, 10, false],
])('the target %j, with %d against %d, is met: %s', (target, ours, floor, met) => {
  expect(judge({ target, ours, floor, unit: 'ms' }).met).toBe(met);
});

test('the sides take turns to go first, and the warm-up does not count', async () => {
  let order = '';
  const side = (letter, values) => async () => {
    order += letter;
    return values.shift();
  };
  const figures = await interleave(3, { ours: side('o', [99, 1, 30, 2]), floor: side('f', [99, 5, 4, 6]) });
  expect(figures).toEqual({ ours: 2, floor: 5 });
  expect(order).toBe('fooffoof');
});

test('writing the figures replaces the old ones and keeps the rest of the page', () => {
  const page = readFileSync(new URL('../../docs/performance.md', import.meta.url), 'utf8');
  const written = withFigures(withFigures(page, 'OLD'), 'NEW');
  expect(written).toContain('NEW');
  expect(written).not.toContain('OLD');
  expect(written).toContain('## Method');
});
