import { limits } from '../../../../spec/limits.ts';
import { CappedOutput } from '../../../support/streams/capped-output.ts';
import type { Tap } from '../../tap.ts';

/** Where one output of a command goes. */
export interface Sink {
  /** Resolves once there is room for more. */
  add(chunk: Buffer): Promise<void> | undefined;
  end?(error?: unknown): void;
  /** The command was killed, so what is still to come is bounded, and must not hold up the news of its end. */
  flush?(): void;
}

export class CappedSink implements Sink {
  readonly output: CappedOutput;

  constructor(limit: number = limits.defaultOutputBytes) {
    this.output = new CappedOutput(limit);
  }

  add(chunk: Buffer): undefined {
    this.output.add(chunk);
  }
}

export const tapped = (sink: CappedSink, name: 'stdout' | 'stderr', tap: Tap | undefined): Sink => ({
  add: (chunk) => {
    sink.add(chunk);
    return tap?.add(name, chunk);
  },
  flush: () => tap?.flush(),
});

/** Unread output pauses the process, and cancelled output is discarded. */
export class StreamSink implements Sink {
  readonly #chunks: Buffer[] = [];
  #bytes = 0;
  #limit: number = limits.replayBytes;
  #cancelled = false;
  #ending: { error: unknown } | undefined;
  #changed = Promise.withResolvers<void>();

  readonly stream = new ReadableStream<Uint8Array>(
    {
      pull: async (controller) => {
        while (this.#chunks.length === 0 && !this.#ending) await this.#changed.promise;
        const chunk = this.#chunks.shift();
        if (chunk === undefined) return this.#ending?.error ? controller.error(this.#ending.error) : controller.close();
        this.#bytes -= chunk.length;
        controller.enqueue(chunk);
        this.#notify();
      },
      cancel: () => {
        this.#cancelled = true;
        this.#chunks.length = 0;
        this.#notify();
      },
    },
    { highWaterMark: 0 },
  );

  async add(chunk: Buffer): Promise<void> {
    if (this.#cancelled) return;
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    this.#notify();
    while (!this.#cancelled && this.#bytes > this.#limit) await this.#changed.promise;
  }

  end(error?: unknown): void {
    this.#ending = { error };
    this.#notify();
  }

  flush(): void {
    this.#limit = limits.defaultOutputBytes;
    this.#notify();
  }

  #notify(): void {
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }
}
