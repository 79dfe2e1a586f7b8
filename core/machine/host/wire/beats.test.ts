import { Duplex } from 'node:stream';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { badTurns, keepBeating } from './beats.ts';
import { encodeFrame } from './frames.ts';
import { Pipe } from './pipe.ts';

const turnMs = 1000;
const settle = () => new Promise(setImmediate);

beforeEach(() => void vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] }));
afterEach(() => void vi.useRealTimers());

/** A caller and a far end. What one writes waits in its `sent` until `turns` passes it on. */
function ends() {
  const [caller, far] = ['caller', 'far'].map(() => {
    const end = { sent: [], frames: [], dead: false, pipe: undefined };
    const write = (chunk, _, done) => {
      end.sent.push(chunk);
      done();
    };
    end.pipe = new Pipe(new Duplex({ read() {}, write }));
    end.pipe.listener = { frame: (frame) => end.frames.push(frame), closed() {} };
    keepBeating(end.pipe, turnMs, () => Object.assign(end, { dead: true }));
    return end;
  });
  /** `up` and `down` are how many bytes get through in a turn. */
  async function turns(count, { up = Infinity, down = Infinity } = {}) {
    for (let turn = 0; turn < count; turn += 1) {
      vi.advanceTimersByTime(turnMs);
      await settle();
      for (const [from, to, room] of [
        [caller, far, up],
        [far, caller, down],
      ]) {
        const waiting = Buffer.concat(from.sent);
        from.sent = [waiting.subarray(room)];
        if (room > 0 && waiting.length > 0) to.pipe.transport.push(waiting.subarray(0, room));
      }
      await settle();
    }
  }
  return { caller, far, turns };
}

it('keeps a quiet link busy both ways, and shows the session none of it', async () => {
  const { caller, far, turns } = ends();
  await turns(50);
  expect([caller.dead, caller.frames, far.frames]).toEqual([false, [], []]);
  await turns(1, { up: 0, down: 0 });
  expect([caller, far].map(({ sent }) => Buffer.concat(sent).length)).toEqual([13, 13]);
});

it.each([
  ['both ways', { up: 0, down: 0 }],
  ['towards the caller', { down: 0 }],
  ['from the caller', { up: 0 }],
])('finds a link dead that is silent %s, and not at its first hitch', async (_, cut) => {
  const { caller, turns } = ends();
  for (let hitches = 0; hitches < 3; hitches += 1) {
    await turns(3);
    await turns(badTurns - 1, cut);
  }
  await turns(3);
  expect(caller.dead).toBe(false);
  await turns(badTurns + 2, cut);
  expect(caller.dead).toBe(true);
});

it.each(['caller', 'far'])('waits for a large frame of the %s end that creeps through a slow link', async (name) => {
  const link = ends();
  link[name].pipe.write(encodeFrame(6, 1, 0, Buffer.alloc(2000)));
  await link.turns(110, { up: 20, down: 20 });
  expect([link.caller.dead, link[name === 'far' ? 'caller' : 'far'].frames.length]).toEqual([false, 1]);
});

it('takes no notice of the time that a suspended or busy caller has missed', async () => {
  const { caller, turns } = ends();
  await turns(2);
  // All that the far end has said in an hour without a word from the caller.
  for (let silentTurns = 1; silentTurns < 720; silentTurns += 1)
    caller.pipe.transport.push(encodeFrame(21, 0, silentTurns));
  vi.setSystemTime(Date.now() + 3_600_000);
  await turns(20);
  expect(caller.dead).toBe(false);
});
