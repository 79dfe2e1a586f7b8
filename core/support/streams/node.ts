import { finished, type Readable, type Writable } from 'node:stream';

/**
 * Unlike `Readable.toWeb`, this reads only on demand: that one counts its buffer in chunks on Node 18,
 * and waits for both directions of a socket to end.
 */
export function fromReadable(
  readable: Readable,
  free: () => unknown = () => readable.destroy(),
): ReadableStream<Uint8Array> {
  let cancelled = false;
  return new ReadableStream(
    {
      start: (controller) => {
        readable.pause().on('data', (chunk: Buffer) => {
          if (cancelled) return;
          readable.pause();
          controller.enqueue(chunk);
        });
        finished(readable, { writable: false }, (error) => {
          if (error) controller.error(error);
          else if (!cancelled) controller.close();
        });
      },
      pull: () => void readable.resume(),
      cancel: () => {
        cancelled = true;
        free();
      },
    },
    { highWaterMark: 0 },
  );
}

/** Resolves once the chunk has left the process. */
export const writeChunk = (writable: Writable, chunk: Uint8Array): Promise<void> =>
  new Promise((resolve, reject) => writable.write(chunk, (error) => (error ? reject(error) : resolve())));
