import { limits } from '../../../../../../spec/limits.ts';
import { Modes } from '../../modes.ts';

/** What one attached terminal is sent. One that falls behind holds nothing up: it skips to a new drawing. */
export class Viewer {
  readonly stream: ReadableStream<Uint8Array>;
  /** Absent while the whole screen is owed. */
  #unsent: string | undefined;
  #modes: Modes | undefined;
  #state: 'open' | 'ending' | 'gone' = 'open';
  #wake: (() => void) | undefined;

  constructor(draw: () => string) {
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
      while (this.#unsent === '' && this.#state === 'open') {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
      if (this.#state === 'gone') return;
      if (this.#unsent === '') return controller.close();
      const text = this.#unsent ?? (this.#modes?.undo() ?? '') + draw();
      this.#unsent = '';
      this.#modes ??= new Modes();
      this.#modes.follow(text);
      controller.enqueue(Buffer.from(text));
    };
    const cancel = (): void => {
      this.#state = 'gone';
      this.#wake?.();
    };
    this.stream = new ReadableStream({ pull, cancel }, { highWaterMark: 0 });
  }

  get watching(): boolean {
    return this.#state === 'open';
  }

  show(text: string): void {
    if (this.#unsent === undefined) return;
    this.#unsent = this.#unsent.length > limits.replayBytes ? undefined : this.#unsent + text;
    this.#wake?.();
  }

  /** Its stream ends after what it is owed. */
  end(): void {
    if (this.#state === 'open') this.#state = 'ending';
    this.#wake?.();
  }
}
