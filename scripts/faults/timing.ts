import type { Outcome } from './outcome.ts';
import type { Attack, Plan } from './plan.ts';

const operationKey = ({ place, operation, gateway }: Plan): string => `${place} ${operation} ${gateway}`;
const recoveryKey = (plan: Plan): string => `${operationKey(plan)} ${plan.resumed}`;

/** An attack that is due after a time. */
export interface Timed extends Attack {
  readonly delayMs: number;
}

/** Learns from outcomes when a fault must come to strike, since a miss costs a whole trial. */
export class Timing {
  readonly #durations = new Map<string, number>();
  /** From 0 to 1: the part of an operation in which a fault still finds something. A stop soon has no host to kill. */
  readonly #windows = new Map<string, number>();

  knows(plan: Plan): boolean {
    return this.#durations.has(operationKey(plan));
  }

  learn({ plan, struck, struckAgain, tookMs, recoveryMs }: Outcome): void {
    if (!struck) this.#note(operationKey(plan), tookMs);
    this.#note(recoveryKey(plan), recoveryMs);
    if (plan.first) this.#adjust(`${plan.first.fault} ${plan.operation}`, struck);
    if (plan.second && struck) this.#adjust(`${plan.second.fault} ${plan.resumed}`, struckAgain);
  }

  /** A `share` below 1 makes the first fault earlier and harder. */
  time(plan: Plan, share: number): { first: Timed | undefined; second: Timed | undefined } {
    const timed = (attack: Attack | undefined, usualMs: number, during: unknown, part = 1): Timed | undefined => {
      const window = part * (this.#windows.get(`${attack?.fault} ${during}`) ?? 1);
      return attack && { ...attack, slack: attack.slack * window, delayMs: attack.moment * window * usualMs };
    };
    const usualMs = this.#durations.get(operationKey(plan)) ?? 0;
    return {
      first: timed(plan.first, usualMs, plan.operation, share),
      second: timed(plan.second, this.#durations.get(recoveryKey(plan)) ?? usualMs, plan.resumed),
    };
  }

  #note(key: string, ms: number | undefined): void {
    if (ms) this.#durations.set(key, (ms + (this.#durations.get(key) ?? ms)) / 2);
  }

  /** It settles where about one fault in seven misses, so the last moments are still tried. */
  #adjust(key: string, struck: boolean): void {
    this.#windows.set(key, Math.min(1, Math.max(0.2, (this.#windows.get(key) ?? 1) * (struck ? 1.04 : 0.8))));
  }
}
