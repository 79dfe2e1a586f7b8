import { abortedError, checkAborted } from '../../../support/errors/sandbox-error.ts';

/** Commands can run for ever, so they leave a slot for file calls, and those leave one for kills. */
export type Lane = 'kill' | 'tool' | 'command';

/** Keeps the scripts that run at once within a limit. */
export class Slots {
  readonly #limit: number;
  readonly #used = { kill: 0, tool: 0, command: 0 };
  readonly #waiting = { kill: new Set<() => void>(), tool: new Set<() => void>(), command: new Set<() => void>() };

  constructor(limit = Number.POSITIVE_INFINITY) {
    this.#limit = limit;
  }

  /** Gives the function that frees the slot. */
  async take(lane: Lane, signal: AbortSignal): Promise<() => void> {
    checkAborted(signal);
    await new Promise<void>((resolve, reject) => {
      const abort = (): void => {
        this.#waiting[lane].delete(admit);
        reject(abortedError(signal));
      };
      const admit = (): void => {
        signal.removeEventListener('abort', abort);
        resolve();
      };
      signal.addEventListener('abort', abort);
      this.#waiting[lane].add(admit);
      this.#admit();
    });
    return () => {
      this.#used[lane] -= 1;
      this.#admit();
    };
  }

  #hasRoom(lane: Lane): boolean {
    const { kill, tool, command } = this.#used;
    if (kill + tool + command >= this.#limit) return false;
    return lane === 'kill' || (tool + command < this.#limit - 1 && (lane === 'tool' || command < this.#limit - 2));
  }

  #admit(): void {
    for (const lane of ['kill', 'tool', 'command'] as const) {
      for (const admit of this.#waiting[lane]) {
        if (!this.#hasRoom(lane)) break;
        this.#waiting[lane].delete(admit);
        this.#used[lane] += 1;
        admit();
      }
    }
  }
}
