import { expect, test } from 'vitest';
import { limits } from '../../../spec/limits.ts';
import { decodePage } from './page.ts';

test.each(['', '\n', '\r\n'])('a line that ends with %j is cut only past the limit', (ending) => {
  for (const extra of [-1, 0, 1, 2]) {
    const bytes = Buffer.from(`first\n${'x'.repeat(limits.pageBytes + extra)}${ending}`);
    const { lines, truncated } = decodePage(bytes, { count: 2, lastLine: 6, startsFile: true });
    expect([lines.map((line) => line.length), truncated]).toEqual([
      [5, limits.pageBytes + Math.min(extra, 0)],
      extra > 0,
    ]);
  }
});
