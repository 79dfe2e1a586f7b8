import { constants, type FileHandle, open } from 'node:fs/promises';
import { limits } from '../../../../spec/limits.ts';
import { toSandboxError } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { ReadFileInput } from '../../../support/generated/types.ts';
import { largestChunk } from '../wire/flow.ts';

interface Reader {
  /** The bytes that the range holds, as far as the file system knows. Files under /proc say 0. */
  readonly expected: number;
  /** Reads into `memory`, and gives the part that was filled. */
  next(memory: Buffer): Promise<Buffer | undefined>;
  close(): Promise<void>;
}

async function readableSize(file: FileHandle, path: string): Promise<number> {
  const stats = await file.stat();
  if (stats.isDirectory()) {
    throw new SandboxError('IsDirectory', `Cannot read ${path}: it is a directory.`, { details: { errno: 'EISDIR' } });
  }
  if (stats.isFIFO())
    throw new SandboxError('InvalidInput', `Cannot read ${path}: it is a pipe. Read it with a command.`);
  return stats.size;
}

async function openRange(
  path: string,
  { offset = 0, length = Number.POSITIVE_INFINITY }: ReadFileInput,
): Promise<Reader> {
  // Opening a FIFO would otherwise wait for a writer, on one of the few threads that do all file work.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const size = await readableSize(file, path).catch(async (error) => {
    await file.close();
    throw error;
  });
  let done = 0;
  return {
    expected: Math.max(0, Math.min(size - offset, length)),
    close: () => file.close(),
    next: async (memory) => {
      const { bytesRead } = await file.read(memory, 0, Math.min(memory.length, length - done), offset + done);
      done += bytesRead;
      return bytesRead === 0 ? undefined : memory.subarray(0, bytesRead);
    },
  };
}

export async function readWhole(path: string, range: ReadFileInput): Promise<Uint8Array> {
  const reader = await openRange(path, range);
  try {
    const chunks: Buffer[] = [];
    for (let total = 0; Math.max(total, reader.expected) <= limits.wholeFileBytes; ) {
      range.signal?.throwIfAborted();
      const most = Math.max(reader.expected - total, total > reader.expected ? largestChunk : 4000);
      const chunk = await reader.next(Buffer.allocUnsafe(most));
      if (chunk === undefined) return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
      chunks.push(chunk);
      total += chunk.length;
    }
    throw new SandboxError(
      'LimitExceeded',
      `Cannot read ${path} at once: it is over ${limits.wholeFileBytes} bytes. Use \`readStream\`, or read a range.`,
    );
  } finally {
    await reader.close();
  }
}

/** Two buffers take turns: one is filled while the wire copies the other, so a large file makes no garbage. */
export async function readAsStream(path: string, range: ReadFileInput): Promise<ReadableStream<Uint8Array>> {
  const reader = await openRange(path, range);
  let [memory, spare] = [Buffer.allocUnsafe(largestChunk * 4), Buffer.allocUnsafe(largestChunk * 4)];
  return new ReadableStream({
    pull: async (controller) => {
      [memory, spare] = [spare, memory];
      const chunk = await reader.next(memory).catch(async (error) => {
        await reader.close();
        throw toSandboxError(error, `read ${path}`);
      });
      if (chunk !== undefined) return controller.enqueue(chunk);
      await reader.close();
      controller.close();
    },
    cancel: reader.close,
  });
}
