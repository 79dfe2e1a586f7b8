import { Readable } from 'node:stream';
import { ignore } from '../errors/convert.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Content } from '../generated/types.ts';
import { fromReadable } from './node.ts';

export interface ChunkReader {
  /** Gives `undefined` at the end. */
  read(): Promise<Uint8Array | undefined>;
  /** Frees the source, and ends a pending `read`. */
  cancel(): void;
}

function toBytes(chunk: unknown): Uint8Array {
  if (chunk instanceof Uint8Array) return chunk;
  if (typeof chunk === 'string') return Buffer.from(chunk);
  throw new SandboxError('InvalidInput', `A stream must give bytes or text, but gave a ${typeof chunk}.`);
}

function wholeReader(bytes: Uint8Array): ChunkReader {
  const chunks = [bytes];
  return { read: async () => chunks.pop(), cancel: ignore };
}

function streamReader(stream: ReadableStream<Uint8Array>): ChunkReader {
  const reader = stream.getReader();
  return {
    read: () => reader.read().then(({ done, value }) => (done ? undefined : toBytes(value))),
    cancel: () => void reader.cancel().catch(ignore),
  };
}

// A generator cannot be interrupted while it waits, so a stream stands between it and the reader.
function fromIterable(iterable: AsyncIterable<Uint8Array>): ReadableStream<Uint8Array> {
  const iterator = iterable[Symbol.asyncIterator]();
  return new ReadableStream(
    {
      pull: async (controller) => {
        const next = await iterator.next();
        if (next.done) controller.close();
        else controller.enqueue(next.value);
      },
      cancel: async () => void (await iterator.return?.()),
    },
    { highWaterMark: 0 },
  );
}

export function chunkReader(content: Content): ChunkReader {
  if (typeof content === 'string' || content instanceof Uint8Array) return wholeReader(toBytes(content));
  if (content instanceof Readable) return streamReader(fromReadable(content));
  return streamReader('getReader' in content ? content : fromIterable(content));
}

/** Hands each chunk to `write`, one at a time. A failure or an abort frees the source. */
export async function forEachChunk(
  content: Content,
  write: (chunk: Uint8Array) => Promise<unknown>,
  signal?: AbortSignal,
): Promise<void> {
  const source = chunkReader(content);
  signal?.addEventListener('abort', source.cancel);
  try {
    signal?.throwIfAborted();
    for (let chunk = await source.read(); chunk !== undefined; chunk = await source.read()) await write(chunk);
    // A cancelled source looks like one that has ended.
    signal?.throwIfAborted();
  } finally {
    signal?.removeEventListener('abort', source.cancel);
    source.cancel();
  }
}
