import { expect, test } from 'vitest';
import { Finder } from './finder.ts';

test('many changes are found in a few passes over the file', () => {
  let reads = 0;
  const lines = Array.from({ length: 2000 }, (_, at) => ({
    ending: '\n',
    get text() {
      reads += 1;
      return at % 2 ? '}' : `line ${at}; `;
    },
  }));
  const starts = Array.from({ length: 100 }, (_, index) => 20 * index + 1);
  const old = (at) => ['}', `line ${at + 1};`];
  const hunks = starts.map((at) => ({ anchors: [`${at + 1};`], lines: old(at).map((text) => ({ sign: '-', text })) }));
  const finder = new Finder(lines, hunks);
  for (const at of starts) {
    expect([finder.anchor(`${at + 1};`, at), finder.all(old(at), 0)]).toEqual([at + 1, [at]]);
  }
  expect(reads).toBeLessThan(4 * lines.length);
});
