import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Duplex, duplexPair } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Outlet } from '../../../machine/host/network/outlet.ts';
import { initialWindow, largestChunk } from '../../../machine/host/wire/flow.ts';
import { encodeFrame } from '../../../machine/host/wire/frames.ts';
import { LaneFrame, Lanes, mostLanes } from '../../../machine/host/wire/lanes.ts';
import { Pipe } from '../../../machine/host/wire/pipe.ts';
import { serveInlet } from './inlet-pipe.ts';

const ignore = () => {};
const MiB = 1024 * 1024;
const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 5 });
const { open, data, end, close, credit } = LaneFrame;
const frame = (type, id, figure = 0, length = 0) => encodeFrame(type, id, figure, Buffer.alloc(length));

/** Stands for the proxy's socket. */
async function proxy(serve) {
  const directory = mkdtempSync(join(tmpdir(), 'sandbay-inlet-'));
  const sockets = new Set();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.add(socket.on('error', ignore).once('close', () => sockets.delete(socket)));
    serve(socket);
  });
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
    rmSync(directory, { recursive: true });
  });
  const path = join(directory, 'proxy.sock');
  await once(server.listen(path), 'listening');
  return { path, sockets };
}

const echo = (socket) => socket.pipe(socket);

function honest(path, outlet = new Outlet()) {
  const [near, far] = duplexPair();
  const pipe = new Pipe(far);
  pipe.listener = { frame: () => outlet.attach(pipe), closed: ignore };
  serveInlet(near, path, { beat: ignore, closed: ignore });
  onTestFinished(() => void near.destroy());
  return { outlet, far };
}

/** A far end that sends what it likes, and reads only if `reads`. */
function hostile(path, reads = true) {
  const transport = new Duplex({ read: ignore, write: (_chunk, _encoding, done) => reads && done() });
  const { promise: closed, resolve } = Promise.withResolvers();
  serveInlet(transport, path, { beat: ignore, closed: (_, violation) => resolve(violation?.message) });
  return { transport, closed, send: (...frames) => transport.push(Buffer.concat(frames)) };
}

test('connections carry exact bytes both ways, and each direction ends by itself', async () => {
  const { outlet } = honest((await proxy(echo)).path);
  await setImmediate();
  const contents = [0, 1, initialWindow, 3 * MiB + 1].map((length) => randomBytes(length));
  const echoed = await Promise.all(contents.map(async (bytes) => buffer((await outlet.connect()).end(bytes))));
  expect(echoed.map((bytes, at) => bytes.equals(contents[at]))).toEqual([true, true, true, true]);
});

test('a connection that is not read holds its server back, and no other connection', async () => {
  const { path, sockets } = await proxy((socket) =>
    sockets.size > 1 ? echo(socket) : socket.end(Buffer.alloc(8 * MiB)),
  );
  const { outlet } = honest(path);
  await setImmediate();
  const stalled = await outlet.connect();
  await eventually(() => stalled.readableLength).toBeGreaterThan(initialWindow / 2);
  expect(await text((await outlet.connect()).end('meanwhile'))).toBe('meanwhile');
  expect(stalled.readableLength).toBeLessThanOrEqual(initialWindow);
  expect([...sockets][0].writableLength).toBeGreaterThan(0);
  expect((await buffer(stalled)).length).toBe(8 * MiB);
});

test('a broken pipe cuts its connections, and new ones wait for the next pipe', async () => {
  const { path } = await proxy(echo);
  const outlet = new Outlet();
  expect(await outlet.connect()).toBe('absent');
  const { far } = honest(path, outlet);
  await setImmediate();
  const cut = text(await outlet.connect());
  far.destroy();
  await expect(cut).rejects.toThrow();
  const waiting = outlet.connect();
  honest(path, outlet);
  expect(await text((await waiting).end('again'))).toBe('again');
});

test.for([
  ['malformed', [frame(3, 1)]],
  ['malformed', [frame(open, 1), frame(data, 1)]],
  ['malformed', [frame(open, 1), frame(data, 1, 0, largestChunk + 1)]],
  ['may not', [frame(open, 1), frame(open, 1)]],
  ['after the end', [frame(open, 1), frame(end, 1), frame(data, 1, 0, 1)]],
  ['more credit', [frame(open, 1), frame(credit, 1, 1)]],
  ['had credit for', [frame(open, 1), ...Array(3).fill(frame(data, 1, 0, largestChunk))]],
  ['had credit for', [frame(open, 1), ...Array(2000).fill(frame(data, 1, 0, 1))]],
  ['over the limit', [Buffer.from('not a frame at all')]],
])('a far end that breaks a rule loses its pipe: %s (%#)', async ([reason, frames]) => {
  const { send, closed } = hostile((await proxy(ignore)).path);
  send(...frames);
  expect(await closed).toContain(reason);
});

test('a far end gets only so many connections, and cannot pile up answers by never reading', async () => {
  const { path, sockets } = await proxy((socket) => socket.resume().once('end', () => socket.destroy()));
  const { send, closed, transport } = hostile(path, false);
  const opening = (from, length) => Buffer.concat(Array.from({ length }, (_, at) => frame(open, from + at)));
  send(opening(0, 2 * mostLanes));
  await eventually(() => sockets.size).toBe(mostLanes);
  expect(transport.writableLength).toBe((1 + mostLanes) * frame(close, 0).length);
  send(opening(2 * mostLanes, 100_000));
  expect(await closed).toBe('it does not read');
  await eventually(() => sockets.size).toBe(0);
});

test('whatever frames come, the buffers stay bounded, nothing throws elsewhere, and all connections end with the pipe', async () => {
  const type = fc.oneof(
    { weight: 30, arbitrary: fc.constantFrom(open, data, data, data, end, close, credit) },
    fc.nat(255),
  );
  const step = fc.record({
    type,
    id: fc.nat(5),
    figure: fc.oneof({ weight: 8, arbitrary: fc.nat(2000) }, fc.nat(2 ** 32 - 1)),
    length: fc.constantFrom(1, 100, 40_000, largestChunk),
    damage: fc.tuple(fc.integer({ min: 2, max: 12 }), fc.nat(255)),
    rests: fc.boolean(),
  });
  const ways = [ignore, (lane) => lane.pipe(lane), (lane) => lane.end(Buffer.alloc(MiB)), (lane) => lane.destroy()];
  const outcomes = { broken: 0, whole: 0, lanes: 0 };
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 5, maxLength: 40 }),
    fc.boolean(),
    fc.nat(40),
    async (steps, reads, damagedAt) => {
      const transport = new Duplex({ read: ignore, write: (_chunk, _encoding, done) => reads && done() });
      const [pipe, accepted] = [new Pipe(transport), new Map()];
      let opened = 0;
      const all = [];
      const lanes = new Lanes(pipe, (lane) => ways[all.push(lane) % ways.length](lane));
      pipe.listener = { frame: (one) => lanes.receive(one), closed: ignore };
      for (const [at, { type, id, figure, length, damage, rests }] of steps.entries()) {
        // Most frames are for a connection that is open, and so get further than noise does.
        if (!accepted.has(id) || type === open) {
          accepted.set(id, ++opened);
          transport.push(frame(open, opened));
        }
        const bytes = frame(type, accepted.get(id), figure, type === data ? length : 0);
        if (at === damagedAt) bytes[damage[0]] = damage[1];
        if (type !== open) transport.push(bytes);
        if (rests) await setImmediate();
        expect(pipe.backlog).toBeLessThan(MiB);
        for (const lane of all) expect(lane.readableLength).toBeLessThanOrEqual(initialWindow);
      }
      await setImmediate();
      outcomes[transport.destroyed ? 'broken' : 'whole'] += 1;
      outcomes.lanes += all.length;
      transport.destroy();
      await setImmediate();
      expect(all.filter((lane) => !lane.destroyed)).toEqual([]);
    },
  );
  const [scale, seed] = [Number(process.env.PROPERTY_SCALE ?? 1), Number(process.env.PROPERTY_SEED ?? 1)];
  await fc.assert(property, { seed, numRuns: 300 * scale, endOnFailure: true });
  expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(20);
});
