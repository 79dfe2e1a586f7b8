import { expect, test } from 'vitest';
import { limits } from '../../../../spec/limits.ts';
import { encodeFrame, encodeJson, FrameReader } from './frames.ts';

test('frames come out the same wherever their bytes are split', () => {
  const frames = ['', 'a', '', 'longer than a header is', ''].map((text, type) => ({
    type,
    id: 2 ** 32 - 1 - type,
    ack: type * 1000,
    payload: Buffer.from(text),
  }));
  const bytes = Buffer.concat(frames.map(({ type, id, ack, payload }) => encodeFrame(type, id, ack, payload)));
  for (let first = 0; first <= bytes.length; first += 1) {
    for (const second of [first, first + 1, first + 13]) {
      const reader = new FrameReader();
      const chunks = [bytes.subarray(0, first), bytes.subarray(first, second), bytes.subarray(second)];
      expect(chunks.flatMap((chunk) => [...reader.read(chunk)])).toEqual(frames);
    }
  }
});

test('a frame past the limit is neither sent nor waited for', () => {
  expect(() => encodeJson('x'.repeat(limits.frameBytes))).toThrow(expect.objectContaining({ code: 'LimitExceeded' }));
  const header = encodeFrame(0, 0, 0);
  header.writeUInt32BE(limits.frameBytes + 1);
  expect(() => [...new FrameReader().read(header)]).toThrow('over the limit');
});
