import { Duplex } from 'node:stream';
import type { Channel } from 'ssh2';
import type { Link } from './link.ts';
import { widenWindow } from './window.ts';

/** A channel as an ordinary stream. ssh2's own cannot be destroyed, and ends as if complete when the link is lost. */
export function channelStream({ sock, closed }: Link, channel: Channel): Duplex {
  let open = true;
  let written: (() => void) | undefined;
  function release(): void {
    const done = written;
    written = undefined;
    done?.();
  }

  const stream = new Duplex({
    highWaterMark: 256 * 1024,
    read: () => void channel.resume(),
    writev(chunks, done) {
      if (!open || !channel.writable) return done();
      written = done;
      // ssh2 writes each packet in three pieces.
      sock.cork();
      const buffers = chunks.map(({ chunk }) => chunk);
      channel.write(buffers.length === 1 ? buffers[0] : Buffer.concat(buffers), release);
      sock.uncork();
    },
    final(done) {
      channel.end();
      done();
    },
    destroy(error, done) {
      closed.removeEventListener('abort', lose);
      channel.resume().close();
      done(error);
    },
  });
  const lose = (): void => void stream.destroy(closed.reason);
  closed.addEventListener('abort', lose);
  if (closed.aborted) lose();

  channel.on('data', (chunk: Buffer) => stream.destroyed || stream.push(chunk) || channel.pause());
  widenWindow(channel);
  channel.on('end', () => stream.push(null));
  // Only a write that crossed the channel's closing fails, and what has arrived must still be read.
  channel.on('error', release);
  channel.on('close', () => {
    open = false;
    closed.removeEventListener('abort', lose);
    release();
    if (stream.readableEnded) stream.destroy();
    else stream.once('end', () => stream.destroy());
  });
  // A reader finds the error in the stream; one that nobody reads must not end the process.
  return stream.on('error', () => {});
}
