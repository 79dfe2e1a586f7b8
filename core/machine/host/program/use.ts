import { statSync, utimesSync } from 'node:fs';
import type { HostSettings } from '../../../support/generated/types.ts';

/** The host of escalated commands renews a jail's stamp every second, so a younger one may be of a use that goes on. */
export const leastIdleInJailMs = 3000;

/** A jail can set any time of modification, but not the time at which it did. Gives 0 where there is no stamp. */
export function stampedAt(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? Math.min(stats.mtimeMs, stats.ctimeMs) : 0;
}

/** When the sandbox last had a caller or a process. The host of escalated commands shares the stamp. */
export class LastUse {
  readonly #settings: HostSettings;
  #at = Date.now();

  constructor(settings: HostSettings) {
    this.#settings = settings;
  }

  note(): void {
    const now = new Date();
    this.#at = now.getTime();
    try {
      if (this.#settings.useStamp) utimesSync(this.#settings.useStamp, now, now);
    } catch {
      // The sandbox is being removed, or its disk takes no writes. Neither is a reason to end its work.
    }
  }

  get idleMs(): number {
    return Date.now() - this.#at;
  }

  get isOverdue(): boolean {
    const { idleStopMs, useStamp, gateway } = this.#settings;
    if (idleStopMs === undefined) return false;
    return (
      Date.now() - Math.max(this.#at, useStamp ? stampedAt(useStamp) : 0) >=
      Math.max(idleStopMs, gateway ? leastIdleInJailMs : 0)
    );
  }
}
