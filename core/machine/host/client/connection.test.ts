import { randomBytes } from 'node:crypto';
import { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { errAsync, okAsync } from 'neverthrow';
import { expect, test } from 'vitest';
import { caller, eventually, failure, isRunning, scratchProvider } from '../../../supervisor/store/fixtures/harness.ts';
import { attempt, unwrap } from '../../../support/errors/result.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { HostSocket } from '../start/socket.ts';
import { encodeFrame, encodeJson, FrameReader, FrameType, protocolVersion } from '../wire/frames.ts';
import { HostConnection } from './connection.ts';
import { cutAfter } from './fixtures/relay.ts';

const open = (dial, graceMs = 30_000) =>
  HostConnection.open({ dial, graceMs, env: {}, baseEnv: { PATH: process.env.PATH } });

async function realHost() {
  const { provider, tokenOf } = scratchProvider();
  const sandbox = await unwrap(provider.create());
  return { sandbox, host: new HostSocket(await tokenOf(sandbox.id)) };
}

/** A host that answers each write with the next of its replies. */
function scripted(...replies) {
  const host = new Duplex({
    read: () => {},
    write: (_chunk, _encoding, done) => {
      if (replies.length > 0) host.push(replies.shift());
      done();
    },
  });
  return host;
}
const welcome = encodeFrame(FrameType.hello, protocolVersion, 0, encodeJson({ received: 0, envNames: [] }));

test('a pipe that keeps breaking loses no byte, repeats none, and runs each command once', async () => {
  const { host } = await realHost();
  let dials = 0;
  const dial = () => attempt(async () => cutAfter(await host.connect(), 3000 + ((dials++ * 77_773) % 400_000)));
  const { machine } = await unwrap(open(dial));
  const bytes = randomBytes(3_000_000);
  const cat = await unwrap(machine.start({ argv: ['cat'], stdin: bytes }));
  const numbers = Array.from({ length: 40 }, (_, index) => index);
  const [echoed] = await Promise.all([
    buffer(cat.stdout),
    (async () => {
      for (const number of numbers) await unwrap(machine.run({ command: `echo ${number} >> log` }));
    })(),
  ]);
  expect(echoed.equals(bytes)).toBe(true);
  expect(String(await unwrap(machine.readFile({ path: 'log' })))).toBe(`${numbers.join('\n')}\n`);
  expect(dials).toBeGreaterThan(15);
});

test('when the grace runs out, calls fail, attached processes end and detached ones stay', async () => {
  const { host } = await realHost();
  const socket = await host.connect();
  const dial = () => (socket.destroyed ? errAsync(new SandboxError('Unavailable', 'No route.')) : okAsync(socket));
  const { machine } = await unwrap(open(dial, 200));
  const attached = await unwrap(machine.start({ command: 'sleep 300' }));
  const detached = await unwrap(machine.start({ command: 'sleep 300', detached: true }));
  const pending = machine.run({ command: 'sleep 300' });
  socket.destroy();
  expect((await failure(pending)).code).toBe('ConnectionLost');
  await expect(buffer(attached.exit)).rejects.toMatchObject({ code: 'ConnectionLost' });
  await eventually(async () => expect(await isRunning(attached.pid)).toBe(false));
  expect(await isRunning(detached.pid)).toBe(true);
});

test('a reconnect keeps its caller alive only while a call waits for it', async () => {
  const { host } = await realHost();
  const { heard, exited } = caller(
    host.directory,
    `const { HostConnection } = await import(${JSON.stringify(new URL('./connection.ts', import.meta.url))});
     const { attempt } = await import(${JSON.stringify(new URL('../../../support/errors/result.ts', import.meta.url))});
     const { SandboxError } = await import(${JSON.stringify(new URL('../../../support/errors/sandbox-error.ts', import.meta.url))});
     const { connect } = await import('node:net');
     let socket, dials = 0;
     const dial = () => attempt(() => {
       if (![1, 4].includes(++dials)) throw new SandboxError('Unavailable', 'No route.');
       return (socket = connect(process.argv[1] + '/1.sock'));
     });
     const { machine } = await unwrap(HostConnection.open({ dial, graceMs: 600_000, env: {}, baseEnv: {} }));
     socket.destroy();
     say(await unwrap(machine.realpath({ path: '/' })));
     socket.destroy();`,
  );
  expect([await heard(), await exited]).toEqual(['/', [0, null]]);
});

test('a host that does not know the session ends the reconnect at once', async () => {
  const hosts = [(await realHost()).host, (await realHost()).host];
  let socket;
  const dial = () => attempt(async () => (socket = await hosts.shift().connect()));
  const { machine } = await unwrap(open(dial, 600_000));
  socket.destroy();
  expect((await failure(machine.stat({ path: '.' }))).cause.message).toContain('no longer has this session');
});

test('a reader that stalls holds up its own process and nothing else', async () => {
  const { sandbox } = await realHost();
  const job = await unwrap(sandbox.spawn({ command: 'head -c 30000000 /dev/zero; touch done' }));
  expect((await unwrap(sandbox.exec({ command: 'sleep 0.3; ls' }))).stdout).toBe('');
  expect((await buffer(job.stdout)).length).toBe(30_000_000);
});

test('a caller refuses a host of another version', async () => {
  const error = await failure(open(() => okAsync(scripted(encodeFrame(FrameType.hello, protocolVersion + 1, 0)))));
  expect(error).toMatchObject({
    code: 'Unsupported',
    message: expect.stringContaining(`speaks protocol ${protocolVersion + 1}`),
  });
});

test('a host tells its version to a caller of another, and outlives callers that talk nonsense', async () => {
  const { sandbox, host } = await realHost();
  const answerTo = async (bytes) => {
    const socket = await host.connect();
    socket.write(bytes);
    return [...new FrameReader().read(await buffer(socket))];
  };
  expect(await answerTo(encodeFrame(FrameType.hello, 99, 0))).toMatchObject([{ id: protocolVersion }]);
  expect(await answerTo('GET / HTTP/1.1\r\n\r\n')).toEqual([]);
  expect(await answerTo(encodeFrame(FrameType.hello, protocolVersion, 0, Buffer.from('{')))).toEqual([]);
  expect((await unwrap(sandbox.exec({ command: 'true' }))).exitCode).toBe(0);
});

test.each([
  ['a frame past the limit', Buffer.alloc(13, 0xff)],
  ['a reply that is not JSON', encodeFrame(FrameType.reply, 1, 0, Buffer.from('{'))],
  ['a reply of the wrong shape', encodeFrame(FrameType.reply, 1, 0, encodeJson({ value: 7 }))],
  ['a reply to no call', encodeFrame(FrameType.reply, 9, 0, encodeJson({}))],
  ['a stream that was not asked for', encodeFrame(FrameType.reply, 1, 0, encodeJson({ streams: { x: 1 } }))],
  ['data for no stream', encodeFrame(FrameType.data, 1, 0, Buffer.from('x'))],
  ['a count of frames that were never sent', encodeFrame(FrameType.ack, 0, 50)],
])('%s fails the call', async (_name, reply) => {
  const { machine } = await unwrap(open(() => okAsync(scripted(welcome, reply))));
  expect(await failure(machine.realpath({ path: '.' }))).toMatchObject({ code: 'ConnectionLost', retryable: false });
});
