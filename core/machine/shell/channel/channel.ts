import { anySignal } from '../../../support/async/signals.ts';
import { ignore, toSandboxError } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Content } from '../../../support/generated/types.ts';
import { forEachChunk } from '../../../support/streams/content.ts';
import type { ShellProcess } from '../shell.ts';
import { lost } from './failure.ts';
import { splitRecords } from './records.ts';

/** One running script. */
export class Channel {
  readonly #process: ShellProcess;
  readonly #readers: Record<'stdout' | 'stderr', ReadableStreamDefaultReader<Uint8Array>>;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array> | undefined;
  readonly #inputOver = new AbortController();
  readonly #dropped = Promise.withResolvers<never>();
  /** Resolves when the script has ended, and rejects when it was lost or dropped. */
  readonly ended: Promise<unknown>;

  constructor(process: ShellProcess) {
    this.#process = process;
    this.#readers = { stdout: process.stdout.getReader(), stderr: process.stderr.getReader() };
    this.#writer = process.stdin?.getWriter();
    this.ended = Promise.race([process.exit, this.#dropped.promise]).catch((cause) => Promise.reject(lost(cause)));
    this.ended.then(
      () => this.endInput(),
      (error) => this.drop(error),
    );
  }

  async *output(name: 'stdout' | 'stderr', token: string, records: number): AsyncGenerator<Buffer | string[]> {
    const reader = this.#readers[name];
    const chunks = async function* (): AsyncGenerator<Uint8Array> {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    };
    try {
      yield* splitRecords(chunks(), token, records);
    } catch (cause) {
      throw lost(cause);
    }
  }

  /** Gives false when the script stops reading, and throws when the source fails. */
  async write(content: Content, signal?: AbortSignal): Promise<boolean> {
    const over = anySignal(this.#inputOver.signal, signal);
    // A copy, since the source may fill its buffer again before this one is sent.
    const send = async (chunk: Uint8Array): Promise<unknown> =>
      chunk.length > 0 && this.#writer?.write(Buffer.from(chunk)).catch(() => this.endInput());
    try {
      await forEachChunk(content, send, over);
      return true;
    } catch (error) {
      if (over.aborted) return false;
      throw toSandboxError(error);
    }
  }

  endInput(): void {
    this.#inputOver.abort();
    this.#writer?.close().catch(ignore);
  }

  /** Stops listening to it. */
  drop(reason = new SandboxError('Closed', 'The stream was cancelled.')): void {
    this.#dropped.reject(reason);
    this.endInput();
    for (const reader of Object.values(this.#readers)) reader.cancel().catch(ignore);
    (async () => this.#process.kill?.())().catch(ignore);
  }
}
