import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { type Countdown, countdown } from '../countdown.ts';
import type { Keepalive } from '../remote.ts';

/**
 * Limits the wait for a machine's first word when a link is made anew. An attempt that began while the way was cut can
 * hang for good, and would use up the whole grace though the way is open again.
 */
export class Patience {
  /** How long the machine took when it last answered. */
  #usualMs: number | undefined;
  #misses = 0;

  /** Loses the link unless `heard` is called in time. `end` is for when the attempt is over, either way. */
  begin(keepalive: Keepalive | undefined): { heard(): void; end(): void } {
    const began = performance.now();
    const limit = keepalive && this.#limit(keepalive);
    return {
      heard: () => {
        limit?.cancel();
        this.#usualMs = performance.now() - began;
        this.#misses = 0;
      },
      end: () => limit?.cancel(),
    };
  }

  #limit({ beatMs, lose }: Keepalive): Countdown | undefined {
    if (this.#usualMs === undefined) return undefined;
    // Each miss adds to it, in case the link has only become slower.
    const turns = Math.max(2, Math.ceil((3 * this.#usualMs) / beatMs)) + this.#misses;
    return countdown(turns, beatMs, () => {
      this.#misses += 1;
      lose(new SandboxError('ConnectionLost', 'The sandbox’s machine does not answer.'));
    });
  }
}
