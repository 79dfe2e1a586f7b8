import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { initialWindow, largestChunk, largestWindow } from './flow.ts';
import { Incoming } from './incoming.ts';
import { Outgoing } from './outgoing.ts';

function endless(chunkBytes) {
  const state = { unread: 0, cancel: vi.fn() };
  const send = (_type, _id, part) => {
    state.unread += part.length;
    incoming.push(part);
  };
  const outgoing = new Outgoing({ congested: false, send }, 1);
  const incoming = new Incoming({
    hold: () => () => {},
    grant: (credit) => outgoing.grant(credit),
    cancel: () => outgoing.cancel(),
  });
  const chunk = Buffer.alloc(chunkBytes);
  const pumping = outgoing.pump(new ReadableStream({ pull: (to) => to.enqueue(chunk), cancel: state.cancel }));
  return { state, incoming, pumping };
}

test('a sender stops at the window, which grows to a bound while the reader keeps up', async () => {
  const { state, incoming, pumping } = endless(1_000_000);
  await nextTurn();
  expect(state.unread).toBe(initialWindow);
  for (let count = 0; count < 500; count += 1) {
    const { length } = await incoming.read();
    state.unread -= length;
    await nextTurn();
    expect(state.unread).toBeLessThanOrEqual(largestWindow + largestChunk);
  }
  expect(state.unread).toBeGreaterThan(largestWindow / 2);
  incoming.cancel();
  await pumping;
  expect(state.cancel).toHaveBeenCalledOnce();
});

test('tiny chunks fill a window sooner than their bytes would', async () => {
  const { state } = endless(1);
  await nextTurn();
  expect(state.unread).toBe(Math.ceil(initialWindow / 257));
});

test('a sender that ignores the window is refused', () => {
  const incoming = new Incoming({});
  incoming.push(Buffer.alloc(initialWindow));
  expect(() => incoming.push(Buffer.alloc(1))).toThrow('past its window');
});
