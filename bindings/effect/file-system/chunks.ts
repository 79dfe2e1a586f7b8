import { errAsync } from 'neverthrow';
import {
  attempt,
  type Fallible,
  invalidInput,
  type ReadFileInput,
  type Sandbox,
  unlessAborted,
  unwrap,
  type WriteFileInput,
} from '../../../core/kit.ts';

function inChunksOf(size: number): TransformStream<Uint8Array, Uint8Array> {
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  return new TransformStream({
    transform: (chunk, controller) => {
      held.push(chunk);
      heldBytes += chunk.length;
      if (heldBytes < size) return;
      let rest = held.length === 1 ? chunk : Buffer.concat(held);
      for (; rest.length >= size; rest = rest.subarray(size)) controller.enqueue(rest.subarray(0, size));
      held = rest.length === 0 ? [] : [rest];
      heldBytes = rest.length;
    },
    flush: (controller) => {
      if (heldBytes > 0) controller.enqueue(Buffer.concat(held));
    },
  });
}

/** Like `readStream`, with every chunk but the last of one size. */
export const readChunks = (
  sandbox: Sandbox,
  input: ReadFileInput,
  size: number,
): Fallible<ReadableStream<Uint8Array>> =>
  Number.isInteger(size) && size > 0
    ? sandbox.readStream(input).map((bytes) => bytes.pipeThrough(inChunksOf(size)))
    : errAsync(invalidInput('readStream', { path: ['chunkSize'], expected: 'a whole number above 0', actual: size }));

interface FileWriter {
  /** Waits for room, not for the disk: a failure may show only at a later call. */
  write(chunk: Uint8Array, signal?: AbortSignal): Fallible<void>;
  /** Waits until all is written. It can be repeated. */
  end(): Fallible<void>;
}

/** One `writeFile`, for a source that pushes its chunks. */
export function fileWriter(sandbox: Sandbox, input: Omit<WriteFileInput, 'content'>): FileWriter {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writer = writable.getWriter();
  const written = sandbox.writeFile({ ...input, content: readable });
  // A call that was refused never reads its content, and would leave `write` waiting.
  void written.mapErr(() => readable.cancel().catch(() => {}));
  return {
    // A copy, since the source may fill its buffer again before this one is sent.
    write: (chunk, signal) =>
      unlessAborted(
        attempt(() => writer.write(Buffer.from(chunk)).catch(() => unwrap(written))),
        signal,
      ),
    end: () => {
      writer.close().catch(() => {});
      return written;
    },
  };
}
