import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { costOf, initialWindow, largestWindow } from './flow.ts';

export interface IncomingPeer {
  grant(credit: number): void;
  cancel(): void;
  /** Keeps the process alive until the function that it returns is called. */
  hold(): () => void;
}

/** The receiving end of a stream. It grants credit only as its reader takes chunks. */
export class Incoming {
  readonly #peer: IncomingPeer;
  #queue: Buffer[] = [];
  #window = initialWindow;
  #credit = initialWindow;
  #consumed = 0;
  #ended: { error: SandboxError | undefined } | undefined;
  #wake: (() => void) | undefined;

  constructor(peer: IncomingPeer) {
    this.#peer = peer;
  }

  push(chunk: Buffer): void {
    if (this.#credit <= 0) throw new Error('a stream went past its window');
    this.#credit -= costOf(chunk);
    if (this.#ended) return;
    this.#queue.push(chunk);
    this.#wake?.();
  }

  /** Chunks that have arrived stay readable. */
  end(error?: SandboxError): void {
    this.#ended ??= { error };
    this.#wake?.();
  }

  /** With an error, a reader fails, and does not take what it has for the whole. */
  cancel(error?: SandboxError): void {
    if (!this.#ended) this.#peer.cancel();
    this.#queue = [];
    if (error) this.#ended = { error };
    this.end();
  }

  async read(): Promise<Buffer | undefined> {
    if (this.#queue.length === 0 && !this.#ended) {
      const release = this.#peer.hold();
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      release();
    }
    const chunk = this.#queue.shift();
    if (chunk !== undefined) this.#consume(chunk);
    else if (this.#ended?.error) throw this.#ended.error;
    return chunk;
  }

  async collect(limit: number): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let cost = 0;
    for (let chunk = await this.read(); chunk !== undefined; chunk = await this.read()) {
      cost += costOf(chunk);
      // The margin is for the cost of the chunks of a value that is exactly at the limit.
      if (cost > limit * 1.01) {
        this.cancel();
        throw new SandboxError('LimitExceeded', `The answer is over the limit of ${limit} bytes.`);
      }
      chunks.push(chunk);
    }
    return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
  }

  toStream(): ReadableStream<Uint8Array> {
    let cancelled = false;
    return new ReadableStream(
      {
        pull: async (controller) => {
          const chunk = await this.read();
          if (chunk !== undefined) controller.enqueue(chunk);
          else if (!cancelled) controller.close();
        },
        cancel: () => {
          cancelled = true;
          this.cancel();
        },
      },
      { highWaterMark: 0 },
    );
  }

  #consume(chunk: Buffer): void {
    this.#consumed += costOf(chunk);
    if (this.#ended || this.#consumed < this.#window / 4) return;
    const growth = Math.min(this.#consumed * 2, largestWindow - this.#window);
    this.#window += growth;
    this.#credit += this.#consumed + growth;
    this.#peer.grant(this.#consumed + growth);
    this.#consumed = 0;
  }
}
