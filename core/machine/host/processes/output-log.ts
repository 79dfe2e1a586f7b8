import { closeSync, constants, openSync, readdirSync, readSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { limits } from '../../../../spec/limits.ts';
import { ignoring } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { largestChunk } from '../wire/flow.ts';

const { O_CREAT, O_NONBLOCK, O_RDONLY, O_TRUNC, O_WRONLY } = constants;
const partBytes = limits.logBytes / 8;

export type OutputName = 'stdout' | 'stderr';

/** An output that can be read from an offset, or from the oldest byte kept if that is later. */
export interface Output {
  readonly length: number;
  readFrom(wanted: number): { offset: number; stream: ReadableStream<Uint8Array> };
}

/** A program in the sandbox can put a pipe where a log's file was, and opening that must not wait. */
export const openToRead = (path: string): number => openSync(path, O_RDONLY | O_NONBLOCK);

const overtaken = (offset: number): SandboxError =>
  new SandboxError(
    'LimitExceeded',
    `The output from byte ${offset} on was dropped before it was read: a log keeps the last ${limits.logBytes} bytes, if the disk has room. Attach again for the rest.`,
  );

/**
 * The latest bytes of one output, on disk. Each part is a file named for the offset of its first byte, such as
 * `stdout.0`, and the oldest is deleted as a whole. A disk that fails costs the log its content, and nothing else.
 */
export class OutputLog implements Output {
  length = 0;
  readonly #prefix: string;
  /** The offsets at which the parts start. */
  #parts: number[] = [];
  #writing: number | undefined;

  constructor(directory: string, name: OutputName) {
    this.#prefix = join(directory, `${name}.`);
  }

  /** Takes the newest parts that have no gap between them. */
  static load(directory: string, name: OutputName): OutputLog {
    const log = new OutputLog(directory, name);
    const pattern = new RegExp(`^${name}\\.(\\d{1,15})$`);
    try {
      const starts = readdirSync(directory).flatMap((file) => pattern.exec(file)?.slice(1).map(Number) ?? []);
      for (const start of starts.sort((a, b) => a - b)) {
        const { size } = statSync(log.#path(start));
        log.#parts = start === log.length ? [...log.#parts, start] : [start];
        log.length = start + size;
      }
    } catch {
      // What cannot be read is a gap, which the offset shows.
    }
    return log;
  }

  /** The offset of the first byte kept. */
  get start(): number {
    return this.#parts[0] ?? this.length;
  }

  /** For a reader that knows of more than was stored. The files stay as they are. */
  skipTo(offset = 0): void {
    this.length = Math.max(this.length, offset);
  }

  append(chunk: Uint8Array, offset: number): void {
    if (chunk.length === 0) return;
    this.length = offset;
    try {
      const isFull = offset - (this.#parts.at(-1) ?? 0) >= partBytes;
      writeFileSync(this.#writing === undefined || isFull ? this.#beginPart() : this.#writing, chunk);
      this.length += chunk.length;
      while (this.length - (this.#parts[1] ?? this.length) >= limits.logBytes) this.#dropOldest();
    } catch {
      this.length = offset + chunk.length;
      this.clear();
    }
  }

  close(): void {
    const fd = this.#writing;
    this.#writing = undefined;
    try {
      if (fd !== undefined) closeSync(fd);
    } catch {
      // A network file system reports a failed write here, and the part is then short.
    }
  }

  /** Drops all content. An empty part remains to tell how much there was. */
  clear(): void {
    this.close();
    try {
      while (this.#parts.length > 0) this.#dropOldest();
      if (this.length > 0) this.#beginPart();
    } catch {
      this.#parts = [];
    }
    this.close();
  }

  /** Some of the bytes from `offset` on. */
  read(offset: number): Buffer {
    const part = this.#parts.filter((start) => start <= offset).pop();
    if (part === undefined) throw overtaken(offset);
    const bytes = Buffer.allocUnsafe(Math.min(largestChunk, this.length - offset));
    let fd: number | undefined;
    try {
      fd = openToRead(this.#path(part));
      const count = readSync(fd, bytes, 0, bytes.length, offset - part);
      if (count > 0) return bytes.subarray(0, count);
    } catch (error) {
      ignoring('ENOENT')(error);
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
    throw overtaken(offset);
  }

  readFrom(wanted: number): ReturnType<Output['readFrom']> {
    const offset = Math.max(wanted, this.start);
    let next = offset;
    const pull = (controller: ReadableStreamDefaultController<Uint8Array>): void => {
      if (next === this.length) controller.close();
      else {
        const bytes = this.read(next);
        next += bytes.length;
        controller.enqueue(bytes);
      }
    };
    return { offset, stream: new ReadableStream({ pull }, { highWaterMark: 0 }) };
  }

  #path(start: number): string {
    return `${this.#prefix}${start}`;
  }

  #beginPart(): number {
    this.close();
    this.#writing = openSync(this.#path(this.length), O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK, 0o600);
    if (this.#parts.at(-1) !== this.length) this.#parts.push(this.length);
    return this.#writing;
  }

  #dropOldest(): void {
    rmSync(this.#path(this.#parts.shift() ?? 0), { force: true });
  }
}
