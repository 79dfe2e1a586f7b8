import { expect, test } from 'vitest';
import { CappedOutput } from './capped-output.ts';

function capped(text, limit, chunkBytes) {
  const output = new CappedOutput(limit);
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += chunkBytes) output.add(bytes.subarray(at, at + chunkBytes));
  return { text: output.bytes().toString(), truncated: output.truncated };
}

test('output is whole up to the limit, and past it keeps head and tail, however it is chunked', () => {
  const text = 'abcdefghijklmnopqrstuvwxyz';
  for (let limit = 0; limit <= 27; limit += 1) {
    const head = text.slice(0, Math.floor(limit / 2));
    const cut = `${head}\n[... ${26 - limit} bytes left out ...]\n${text.slice(26 - limit + head.length)}`;
    for (const chunkBytes of [1, 2, 7, 26]) {
      expect(capped(text, limit, chunkBytes)).toEqual({ text: limit < 26 ? cut : text, truncated: limit < 26 });
    }
  }
});

test('no cut splits a character, and the note counts every byte that is gone', () => {
  const text = 'aé€😀'.repeat(5);
  for (let limit = 0; limit < 50; limit += 1) {
    const [head, gone, tail] = capped(text, limit, 3).text.split(/\n\[\.\.\. (\d+) bytes left out \.\.\.\]\n/);
    expect([text.startsWith(head), text.endsWith(tail)]).toEqual([true, true]);
    expect(Buffer.byteLength(head + tail) + Number(gone)).toBe(50);
  }
});
