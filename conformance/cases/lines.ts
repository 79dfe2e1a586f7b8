import type { Case } from '../case.ts';
import { equal, fails, has, must, sameBytes } from '../support/assert.ts';

export const lines: readonly Case[] = [
  {
    id: 'lines.pages',
    rule: 'A page has the lines asked for, however the file was saved, and the total once it reaches the end.',
    checks: ['Sandbox.readLines', 'Sandbox.writeFile'],
    sees: ['NotFound', 'IsDirectory'],
    async run(t) {
      const path = t.path('file');
      const page = (offset: number, limit: number) => must(t.sandbox.readLines({ path, offset, limit }));
      for (const content of ['a\n\né\n', 'a\n\né', '\uFEFFa\r\n\r\né\r\n']) {
        await must(t.sandbox.writeFile({ path, content }));
        const first = await page(1, 2);
        has('The first page', first, { lines: ['a', ''], total: undefined, size: Buffer.byteLength(content) });
        sameBytes('The head', first.head, Buffer.from(content));
        has('The last page', await page(3, 1), { lines: ['é'], total: 3, truncated: false });
        has('A page past the end', await page(4, 1), { lines: [], total: 3 });
        has('A page of no lines', await page(2, 0), { lines: [], total: undefined });
      }
      await must(t.sandbox.writeFile({ path, content: '' }));
      has('An empty file', await page(1, 1), { lines: [], total: 0 });
      await fails('A missing file', t.sandbox.readLines({ path: t.path('missing') }), 'NotFound');
      await fails('A directory', t.sandbox.readLines({ path: t.directory }), 'IsDirectory');
    },
  },
  {
    id: 'lines.bounded',
    rule: 'A page ends at 64 KiB, a longer line is cut between characters, and the next page loses no line.',
    checks: ['Sandbox.readLines', 'Sandbox.writeFile'],
    async run(t) {
      const path = t.path('file');
      const short = Array.from({ length: 100 }, (_, index) => String(index).padEnd(1023));
      await must(t.sandbox.writeFile({ path, content: [...short, '€'.repeat(200_000), 'last'].join('\n') }));
      const first = await must(t.sandbox.readLines({ path }));
      has('A full page', first, { lines: short.slice(0, 64), truncated: false, total: undefined });
      equal('The length of the head', first.head.length, 8192);
      const cut = [...short.slice(64), '€'.repeat(21_845)];
      has('A long line', await must(t.sandbox.readLines({ path, offset: 65 })), { lines: cut, truncated: true });
      has('The next page', await must(t.sandbox.readLines({ path, offset: 102 })), { lines: ['last'], total: 102 });
    },
  },
];
