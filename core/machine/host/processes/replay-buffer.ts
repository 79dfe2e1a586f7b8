import type { Readable } from 'node:stream';
import { limits } from '../../../../spec/limits.ts';
import { largestChunk } from '../wire/flow.ts';
import type { Output, OutputLog } from './output-log.ts';

interface Reader {
  offset: number;
  wake?: (() => void) | undefined;
}

/**
 * The latest output of a process, by offset. A reader that falls behind pauses the process and misses
 * nothing. With no reader, old output makes way for new. A detached process waits for no reader: one that
 * falls behind reads from its log.
 */
export class ReplayBuffer implements Output {
  readonly #source: Readable;
  readonly #readers = new Set<Reader>();
  #bytes = Buffer.alloc(0);
  /** The offsets of the first byte kept, and of the one after the last. */
  #start = 0;
  #end = 0;
  #closed = false;
  #log: OutputLog | undefined;
  #waitsForReaders = true;

  constructor(source: Readable) {
    this.#source = source;
    source.on('data', (chunk: Buffer) => this.#append(chunk));
    source.once('close', () => {
      this.#closed = true;
      this.#log?.close();
      this.#wakeReaders();
    });
  }

  get length(): number {
    return this.#end;
  }

  /** Copies what is kept to a log, and from now on all that comes. */
  logTo(log: OutputLog): void {
    this.#log = log;
    log.append(this.#bytes.subarray(0, this.#end - this.#start), this.#start);
    if (this.#closed) log.close();
  }

  waitForReaders(waits: boolean): void {
    this.#waitsForReaders = waits;
    this.#regulate();
  }

  /**
   * Reads from an offset, or from the oldest byte kept if that is later. Each chunk's memory is used again
   * for the next: the wire has copied it by then, and a busy process would otherwise pile up garbage.
   */
  readFrom(wanted: number): { offset: number; stream: ReadableStream<Uint8Array> } {
    const reader: Reader = { offset: Math.max(wanted, Math.min(this.#start, this.#log?.start ?? this.#start)) };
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
      if (this.#log && reader.offset < this.#start) {
        try {
          const logged = this.#log.read(reader.offset);
          reader.offset += logged.length;
          controller.enqueue(logged);
          return this.#regulate();
        } catch (error) {
          leave();
          throw error;
        }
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
    if (!this.#waitsForReaders) return this.#end;
    return Math.min(this.#end, ...[...this.#readers].map((reader) => reader.offset));
  }

  #append(chunk: Buffer): void {
    this.#log?.append(chunk, this.#end);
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
