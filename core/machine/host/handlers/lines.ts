import { constants, type FileHandle, open } from 'node:fs/promises';
import { limits } from '../../../../spec/limits.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { LinePage, ReadLinesInput } from '../../../support/generated/types.ts';
import { countedBytes, decodePage, lastLineBytes } from '../../../support/streams/page.ts';

const headBytes = 8 * 1024;
const scanBytes = 256 * 1024;
const lineFeed = 10;

/** Passes over a file from its start, with one buffer however long a line is. */
class LineCursor {
  /** The byte that it has come to, and how many lines lie before that. */
  position = 0;
  passed = 0;
  readonly #file: FileHandle;
  readonly #signal: AbortSignal | undefined;
  readonly #buffer = Buffer.allocUnsafe(scanBytes);
  #chunk = this.#buffer.subarray(0, 0);
  #index = 0;

  constructor(file: FileHandle, signal: AbortSignal | undefined) {
    this.#file = file;
    this.#signal = signal;
  }

  async atEnd(): Promise<boolean> {
    if (this.#index < this.#chunk.length) return false;
    checkAborted(this.#signal);
    const { bytesRead } = await this.#file.read(this.#buffer, 0, scanBytes, this.position);
    this.#chunk = this.#buffer.subarray(0, bytesRead);
    this.#index = 0;
    return bytesRead === 0;
  }

  /**
   * Passes whole lines until it has the count or the position, and gives where the last of them starts.
   * It gives up on a line that runs on far past the position.
   */
  async pass(count: number, position = Number.POSITIVE_INFINITY): Promise<number> {
    let lineStart = this.position;
    let inLine = false;
    while (inLine ? this.position < position + countedBytes : this.passed < count && this.position < position) {
      if (this.#index === this.#chunk.length && (await this.atEnd())) break;
      if (!inLine) {
        lineStart = this.position;
        this.passed += 1;
      }
      const found = this.#chunk.indexOf(lineFeed, this.#index);
      inLine = found === -1;
      const next = inLine ? this.#chunk.length : found + 1;
      this.position += next - this.#index;
      this.#index = next;
    }
    return lineStart;
  }
}

async function bytesAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

async function regularSize(file: FileHandle, path: string): Promise<number> {
  const stats = await file.stat();
  if (stats.isFile()) return stats.size;
  throw stats.isDirectory()
    ? new SandboxError('IsDirectory', `Cannot read ${path}: it is a directory.`, { details: { errno: 'EISDIR' } })
    : new SandboxError('InvalidInput', `Cannot read lines of ${path}: it is a pipe or a device. Use a command.`);
}

export async function readLines(path: string, input: ReadLinesInput): Promise<LinePage> {
  const { offset = 1, limit = Number.POSITIVE_INFINITY } = input;
  // Opening a FIFO would otherwise wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const size = await regularSize(file, path);
    const head = await bytesAt(file, 0, headBytes);
    if (input.textOnly && head.includes(0)) return { lines: [], truncated: false, size, head };
    const cursor = new LineCursor(file, input.signal);
    await cursor.pass(offset - 1);
    const start = cursor.position;
    const lastLine = await cursor.pass(offset - 1 + limit, start + limits.pageBytes);
    const bytes = await bytesAt(file, start, Math.min(cursor.position, lastLine + lastLineBytes) - start);
    const count = Math.max(0, cursor.passed - offset + 1);
    return {
      ...decodePage(bytes, { count, lastLine: lastLine - start, startsFile: start === 0 }),
      total: (await cursor.atEnd()) ? cursor.passed : undefined,
      size,
      head,
    };
  } finally {
    await file.close();
  }
}
