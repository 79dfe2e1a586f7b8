import { SandboxError } from '../../../support/errors/sandbox-error.ts';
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
    let turns: NodeJS.Timeout | undefined;
    if (keepalive && this.#usualMs !== undefined) {
      const { beatMs } = keepalive;
      // Each miss adds to it, in case the link has only become slower.
      let left = Math.max(2, Math.ceil((3 * this.#usualMs) / beatMs)) + this.#misses;
      // In turns, so that a caller that was busy reads what has come before it gives up.
      turns = setInterval(() => {
        left -= 1;
        if (left > 0) return;
        this.#misses += 1;
        clearInterval(turns);
        keepalive.lose(new SandboxError('ConnectionLost', 'The sandbox’s machine does not answer.'));
      }, beatMs).unref();
    }
    return {
      heard: () => {
        clearInterval(turns);
        this.#usualMs = performance.now() - began;
        this.#misses = 0;
      },
      end: () => clearInterval(turns),
    };
  }
}
