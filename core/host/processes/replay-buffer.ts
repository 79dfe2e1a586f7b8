import type { Readable } from 'node:stream';
import { limits } from '../../../spec/limits.ts';
import { largestChunk } from '../wire/flow.ts';

interface Reader {
  offset: number;
  wake?: (() => void) | undefined;
}

/**
 * The latest output of a process, by offset. A reader that falls behind pauses the process and misses
 * nothing. With no reader, old output makes way for new.
 */
export class ReplayBuffer {
  readonly #source: Readable;
  readonly #readers = new Set<Reader>();
  #bytes = Buffer.alloc(0);
  /** The offsets of the first byte kept, and of the one after the last. */
  #start = 0;
  #end = 0;
  #closed = false;

  constructor(source: Readable) {
    this.#source = source;
    source.on('data', (chunk: Buffer) => this.#append(chunk));
    source.once('close', () => {
      this.#closed = true;
      this.#wakeReaders();
    });
  }

  get length(): number {
    return this.#end;
  }

  /**
   * Reads from an offset, or from the oldest byte kept if that is later. Each chunk's memory is used again
   * for the next: the wire has copied it by then, and a busy process would otherwise pile up garbage.
   */
  readFrom(wanted: number): { offset: number; stream: ReadableStream<Uint8Array> } {
    const reader: Reader = { offset: Math.max(wanted, this.#start) };
    this.#readers.add(reader);
    let chunk = Buffer.alloc(0);
    const leave = (): void => {
      this.#readers.delete(reader);
      this.#regulate();
    };
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
      if (reader.offset === this.#end && !this.#closed) {
        await new Promise<void>((resolve) => {
          reader.wake = resolve;
        });
      }
      if (!this.#readers.has(reader)) return;
      if (reader.offset === this.#end) {
        leave();
        return controller.close();
      }
      const from = reader.offset - this.#start;
      reader.offset = Math.min(this.#end, reader.offset + largestChunk);
      const bytes = this.#bytes.subarray(from, reader.offset - this.#start);
      if (chunk.length < bytes.length) chunk = Buffer.allocUnsafe(Math.min(bytes.length * 2, largestChunk));
      controller.enqueue(chunk.subarray(0, bytes.copy(chunk)));
      this.#regulate();
    };
    return { offset: reader.offset, stream: new ReadableStream({ pull, cancel: leave }, { highWaterMark: 0 }) };
  }

  get #slowest(): number {
    return Math.min(this.#end, ...[...this.#readers].map((reader) => reader.offset));
  }

  #append(chunk: Buffer): void {
    if (this.#end - this.#start + chunk.length > this.#bytes.length) {
      const start = Math.max(this.#start, Math.min(this.#slowest, this.#end - limits.replayBytes));
      const needed = this.#end - start + chunk.length;
      const target = needed * 1.5 > this.#bytes.length ? Buffer.allocUnsafe(needed * 2) : this.#bytes;
      this.#bytes.copy(target, 0, start - this.#start, this.#end - this.#start);
      this.#bytes = target;
      this.#start = start;
    }
    this.#end += chunk.copy(this.#bytes, this.#end - this.#start);
    this.#wakeReaders();
    this.#regulate();
  }

  #wakeReaders(): void {
    for (const reader of this.#readers) reader.wake?.();
  }

  #regulate(): void {
    if (this.#end - this.#slowest >= limits.replayBytes) this.#source.pause();
    else this.#source.resume();
  }
}
