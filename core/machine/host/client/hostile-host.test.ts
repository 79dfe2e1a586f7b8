// Vitest fails the run on any unhandled rejection or uncaught exception, so each test shows that there is none.
import { setImmediate as turn } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { limits } from '../../../../spec/limits.ts';
import { failure } from '../../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../support/errors/result.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { initialWindow, largestChunk } from '../wire/flow.ts';
import { encodeFrame, FrameType } from '../wire/frames.ts';
import { credit, greeted, json, mockHost, welcome } from './fixtures/mock-host.ts';
import { connectHost } from './index.ts';

const MiB = 1024 * 1024;
const seeded = { seed: 20_260_601, numRuns: 400 };
const endless = (byte = 1) => new ReadableStream({ pull: (to) => to.enqueue(Buffer.alloc(largestChunk, byte)) });
const answer = (id, streams, value = {}) => json(FrameType.reply, id, { value, streams });

const id = fc.integer({ min: 0, max: 6 });
const streams = fc.dictionary(fc.constantFrom('', 'stdout', 'stderr', 'exit', '__proto__'), id, { maxKeys: 3 });
const oversized = fc.integer({ min: limits.frameBytes + 1, max: 2 ** 32 - 1 }).map((length) => {
  const header = Buffer.alloc(13);
  header.writeUInt32BE(length);
  return header;
});
const unrequested = fc.oneof(
  fc.constantFrom(FrameType.reply, FrameType.data, FrameType.end).map((type) => json(type, 999, {})),
  fc.constantFrom(FrameType.hello, FrameType.call, FrameType.abort, 10, 255).map((type) => json(type, 1, {})),
  fc.constant(encodeFrame(FrameType.ack, 0, 1_000_000)),
);
const malformed = fc.constantFrom('', '{', 'null', '[]', '{"error":1}', '{"streams":{"":-1}}', '['.repeat(50_000));
const violation = fc.oneof(
  oversized,
  unrequested,
  malformed.map((text) => encodeFrame(FrameType.reply, 1, 0, Buffer.from(text))),
);
/** Frames that may or may not be in order, so that a violation finds the caller in any state. */
const plausible = fc.oneof(
  fc.tuple(id, streams, fc.jsonValue({ maxDepth: 2 })).map((parts) => answer(...parts)),
  fc.constantFrom(answer(1, { '': 1 }), answer(2, { '': 2 }), answer(3, { stdout: 3, stderr: 4 })),
  fc.tuple(id, fc.nat(largestChunk + 1)).map(([to, size]) => encodeFrame(FrameType.data, to, 0, Buffer.alloc(size))),
  fc.tuple(fc.nat(10), id, fc.nat(8), fc.uint8Array({ maxLength: 5 })).map((parts) => encodeFrame(...parts)),
  id.map((to) => credit(to)),
);

const callsOf = (machine) => [
  machine.readFile({ path: 'a' }),
  machine.readStream({ path: 'a' }).map((stream) => stream.pipeTo(new WritableStream()).catch(() => {})),
  machine.run({ command: 'true' }),
  machine.start({ command: 'true' }),
  machine.writeFile({ path: 'a', content: endless() }),
  machine.listDirectory({ path: '.' }),
];

test('whatever came before, a malformed, oversized or unrequested frame ends the session and every call', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(plausible, { maxLength: 5 }),
      violation,
      fc.nat(),
      fc.boolean(),
      async (before, bad, cut, reads) => {
        const { machine, send, transport } = await greeted({ reads });
        const calls = callsOf(machine);
        const unanswered = machine.stat({ path: 'never answered' });
        for (const frame of before) await send(frame);
        await send(bad.subarray(0, cut % bad.length), bad.subarray(cut % bad.length));
        expect(transport.destroyed || transport.writableEnded).toBe(true);
        expect((await failure(unanswered)).code).toMatch(/^(ConnectionLost|Closed)$/);
        for (const result of await Promise.all(calls))
          expect(result.isOk() || SandboxError.isInstance(result.error)).toBe(true);
        transport.destroy();
      },
    ),
    seeded,
  ));

test('a greeting with any byte changed is taken or refused, and never hangs', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(welcome.length - 1), fc.nat(255), async (at, byte) => {
      const { send, transport } = mockHost({ reads: true });
      const connecting = connectHost({ transport });
      await send(Buffer.from(welcome).fill(byte, at, at + 1), null);
      const result = await connecting.andThen(({ machine }) => machine.stat({ path: '.' }));
      expect(result._unsafeUnwrapErr().code).toMatch(/^(ConnectionLost|Unsupported)$/);
    }),
    { ...seeded, numRuns: 200 },
  ));

test('a flood from a host that never reads queues nothing, and closing lets go of it', async () => {
  const { send, transport, close, written } = await greeted({ reads: false });
  await send(Buffer.concat(Array(50_000).fill(credit(1))));
  expect(written.length).toBeLessThan(4);
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  await close();
  vi.runAllTimers();
  expect(transport.destroyed).toBe(true);
});

test.each([
  ['never acknowledges', true, () => 0],
  ['acknowledges what it has not read', false, (written) => written.length - 1],
])('a host that grants endless credit and %s gets a bounded part of an endless stream', async (_, reads, count) => {
  const { machine, send, written, transport } = await greeted({ reads });
  const writing = machine.writeFile({ path: 'a', content: endless() });
  for (let round = 0; round < 8; round += 1) await send(credit(1, count(written)));
  const bytes = written.reduce((sum, frame) => sum + frame.length, 0);
  expect(bytes).toBeGreaterThan(15 * MiB);
  expect(bytes).toBeLessThan(17 * MiB);
  transport.destroy();
  expect((await failure(writing)).code).toBe('ConnectionLost');
});

test('acknowledging unread frames shows a host nothing of another session', async () => {
  const [thief, victim] = [await greeted({ reads: false }), await greeted({ reads: true })];
  void thief.machine.writeFile({ path: 'a', content: endless(1) });
  await turn();
  await thief.send(encodeFrame(FrameType.ack, 0, thief.written.length - 1));
  void victim.machine.writeFile({ path: 'a', content: endless(7) });
  await turn();
  const holdsSecret = ({ written }) => written.some((frame) => frame.includes(Buffer.alloc(64, 7)));
  expect([holdsSecret(thief), holdsSecret(victim)]).toEqual([false, true]);
  for (const { transport } of [thief, victim]) transport.destroy();
});

test.each([0, 1, largestChunk])(
  'a flood of %i-byte chunks that nobody reads is cut off at the window',
  async (size) => {
    const { machine, send } = await greeted({ reads: true });
    const opening = machine.readStream({ path: 'a' });
    await send(answer(1, { '': 1 }));
    const stream = await unwrap(opening);
    await send(...Array(2000).fill(encodeFrame(FrameType.data, 1, 0, Buffer.alloc(size))));
    const chunks = [];
    const reading = stream.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
    await expect(reading).rejects.toThrow('past its window');
    expect(chunks.length * (size + 256)).toBeLessThan(initialWindow + largestChunk);
  },
);

test('an answer whose bytes never come can be aborted', async () => {
  const { machine, send } = await greeted({ reads: true });
  const abort = new AbortController();
  const reading = machine.readFile({ path: 'a', signal: abort.signal });
  await send(answer(1, { '': 1 }), encodeFrame(FrameType.data, 1, 0, Buffer.from('part')));
  abort.abort();
  expect((await failure(reading)).code).toBe('Aborted');
});

test('a long text in place of an answer’s fields is refused before it is taken apart', async () => {
  const { machine, send } = await greeted({ reads: true });
  const running = machine.run({ command: 'true' });
  await send(answer(1, { stdout: 1, stderr: 2 }, 'x'.repeat(15 * MiB)));
  expect((await failure(running)).message).toContain('not an object');
});
