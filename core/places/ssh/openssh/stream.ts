import { Duplex } from 'node:stream';
import type { Run } from '../../launcher/run.ts';

/**
 * A client's stdin and stdout as one stream. Its output also stops when the connection is lost, so it ends only once
 * `complete` has resolved.
 */
export function clientStream({ stdin, stdout }: Run, closed: AbortSignal, complete: Promise<unknown>): Duplex {
  const stream = new Duplex({
    highWaterMark: 256 * 1024,
    read: () => void stdout.resume(),
    writev(chunks, done) {
      stdin.cork();
      for (const [index, { chunk }] of chunks.entries())
        stdin.write(chunk, index === chunks.length - 1 ? () => done() : undefined);
      stdin.uncork();
    },
    final(done) {
      stdin.end();
      done();
    },
    destroy(error, done) {
      closed.removeEventListener('abort', lose);
      stdin.end();
      stdout.destroy();
      done(error);
    },
  });
  const lose = (): void => void stream.destroy(closed.reason);
  closed.addEventListener('abort', lose);
  if (closed.aborted) lose();

  function end(): void {
    stream.once('end', () => stream.destroy()).push(null);
  }
  stdin.on('error', () => {});
  stdout.on('error', () => {}).on('data', (chunk) => stream.destroyed || stream.push(chunk) || stdout.pause());
  stdout.once('close', () => complete.then(end, (error) => stream.destroy(error)));
  complete.catch(() => {});
  // A reader finds the error in the stream; one that nobody reads must not end the process.
  return stream.on('error', () => {});
}
