import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chart } from './chart.ts';
import { splitLeading } from './leading.ts';
import { interleave } from './sample.js';
import { judge, table, withFigures } from './table.ts';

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

const row = (name, ours, target, unit = 'ms') => ({ name, floorName: 'floor', unit, ours, floor: 10, target });

test('a row without a target claims neither a hit nor a miss', () => {
  expect(table([row('peer', 30)])).toMatch(/\| peer +\| +\| 30 ms \| 10 ms \(floor\) \| 3.00× \| +\|$/);
});

test('the chart has a bar for each time, which passes its tick only on a miss', () => {
  const target = { atMostTimes: 2 };
  const svg = chart([row('`a` < b', 15, target), row('slow', 40, target), row('memory', 1, target, 'MiB')]);
  const bars = [
    ...svg.matchAll(/<rect class="(\w+)" x="(\d+)" y="\d+" width="(\d+)".*\n<line class="mark" x1="(\d+)"/g),
  ];
  expect(bars.map(([, kind, x, width, tick]) => [kind, +x + +width > +tick])).toEqual([
    ['met', false],
    ['missed', true],
  ]);
  expect(svg).toContain('a &lt; b');
  expect(svg).not.toContain('memory');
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
  const written = withFigures(withFigures(page, 'leading', 'OLD'), 'leading', 'NEW');
  expect(written).toContain('NEW');
  expect(withFigures(written, 'others', 'MORE')).toMatch(/NEW.*MORE/s);
  expect(written).not.toContain('OLD');
  expect(written).toContain('## Method');
});

test('each figure stands in one table, and of two with a leading name only the first leads', () => {
  const rows = [row('other', 1), row('SSH at 20 ms: run `true`', 2), row('SSH at 20 ms: run `true`', 3)];
  expect(splitLeading(rows)).toEqual({ leading: [rows[1]], others: [rows[0], rows[2]] });
});
