import { limits } from '../../spec/limits.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import { costOf, largestChunk } from './host/wire/flow.ts';

/** The first byte of each chunk of a tap is an index into this. */
export const tappedOutputs = ['stdout', 'stderr'] as const;

/** A copy of a command's two outputs, in the order in which they came. A reader that falls behind pauses the command. */
export class Tap {
  readonly stream: ReadableStream<Uint8Array>;
  #controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  #spare = 0;
  readonly #waiting: (() => void)[] = [];

  constructor(onCancel: () => void) {
    this.stream = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.#controller = controller;
        },
        pull: () => this.#wake(),
        cancel: () => {
          this.#controller = undefined;
          this.#wake();
          onCancel();
        },
      },
      { highWaterMark: limits.replayBytes, size: costOf },
    );
  }

  /** Gives a promise if there is no room for more until that resolves. */
  add(name: (typeof tappedOutputs)[number], chunk: Uint8Array): Promise<void> | undefined {
    if (this.#controller === undefined) return undefined;
    const tag = Uint8Array.of(tappedOutputs.indexOf(name));
    for (let at = 0; at < chunk.length; at += largestChunk - 1) {
      this.#controller.enqueue(Buffer.concat([tag, chunk.subarray(at, at + largestChunk - 1)]));
    }
    if ((this.#controller.desiredSize ?? 0) + this.#spare > 0) return undefined;
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** The command has ended, so what is left in its pipes must not wait for the reader. */
  flush(): void {
    this.#spare = limits.defaultOutputBytes;
    this.#wake();
  }

  end(): void {
    this.#controller?.close();
    this.#controller = undefined;
    this.#wake();
  }

  #wake(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}

/** The taps that one caller has opened, until their commands take them. */
export class Taps {
  readonly #open = new Map<string, Tap>();

  open(id: string): ReadableStream<Uint8Array> {
    const tap = new Tap(() => this.#open.delete(id));
    this.#open.set(id, tap);
    return tap.stream;
  }

  /** Runs a command with the tap that it names, if any, and then ends that. */
  async around<T>(id: string | undefined, run: (tap?: Tap) => Promise<T>): Promise<T> {
    if (id === undefined) return run();
    const tap = this.#open.get(id);
    if (tap === undefined) throw new SandboxError('InvalidInput', '`tap` must be the `id` of an `openTap` before it.');
    this.#open.delete(id);
    return run(tap).finally(() => tap.end());
  }
}
