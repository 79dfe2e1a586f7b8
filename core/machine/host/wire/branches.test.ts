import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { duplexPair } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { setImmediate as turn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { Branches } from './branches.ts';
import { encodeFrame, FrameType } from './frames.ts';
import { Pipe } from './pipe.ts';

function joined() {
  const sessionFrames = [];
  const pipes = duplexPair().map((transport) => new Pipe(transport));
  pipes[1].listener = { frame: ({ type }) => sessionFrames.push(type), closed: () => {} };
  const [near, far] = pipes.map((pipe) => new Branches(pipe));
  const open = () => {
    const branch = near.open();
    return [branch, far.open(branch.id)];
  };
  return { pipes, sessionFrames, open };
}

/** Unlike `text`, it leaves the stream open. */
async function untilEnd(branch) {
  const chunks = await branch.iterator({ destroyOnReturn: false });
  return text(chunks);
}

test('branches keep their bytes apart from each other and from the session', async () => {
  const { pipes, sessionFrames, open } = joined();
  const [[one, oneFar], [two, twoFar]] = [open(), open()];
  const content = randomBytes(3 << 20);
  one.end(content);
  pipes[0].write(encodeFrame(FrameType.call, one.id, 0));
  two.end('two');
  expect(await text(twoFar)).toBe('two');
  expect((await buffer(oneFar)).equals(content)).toBe(true);
  expect(sessionFrames).toEqual([FrameType.call]);
});

test('each direction ends on its own', async () => {
  const [near, far] = joined().open();
  near.end('question');
  expect(await untilEnd(far)).toBe('question');
  far.end('answer');
  expect(await text(near)).toBe('answer');
});

test('a branch that nobody reads holds its writer back, and no other branch', async () => {
  const { open } = joined();
  const [[near, far], [other, otherFar]] = [open(), open()];
  const chunk = Buffer.alloc(1 << 16);
  for (let count = 0; count < 256; count += 1) near.write(chunk);
  near.end();
  for (let count = 0; count < 300; count += 1) await turn();
  expect(far.readableLength).toBeGreaterThan(0);
  expect(far.readableLength).toBeLessThan(3 << 20);
  other.end('passes');
  expect(await text(otherFar)).toBe('passes');
  expect((await buffer(far)).length).toBe(256 << 16);
});

test('what was sent before a close stays readable, and the reason comes no later than the end', async () => {
  const [near, far] = joined().open();
  const atEnd = new Promise((resolve) => near.once('end', () => resolve(near.reason)));
  const said = text(near);
  far.reason = new SandboxError('ConnectionLost', 'A wall is lost.');
  far.end('last words', () => setImmediate(() => far.destroy()));
  expect(await said).toBe('last words');
  expect(await atEnd).toMatchObject({ code: 'ConnectionLost', message: 'A wall is lost.' });
});

test('a close frees a writer that waits', async () => {
  const [near, far] = joined().open();
  const written = new Promise((resolve) => near.write(Buffer.alloc(4 << 20), resolve));
  await once(far, 'readable');
  far.destroy();
  await written;
  await once(near.resume(), 'close');
  expect(near.destroyed).toBe(true);
});

test('a lost pipe closes its branches without an orderly end, also those that are opened later', async () => {
  const { pipes, open } = joined();
  const [near] = open();
  pipes[0].destroy();
  await once(near.resume(), 'close');
  expect(near.readableEnded).toBe(false);
  expect(open()[0].destroyed).toBe(true);
});
