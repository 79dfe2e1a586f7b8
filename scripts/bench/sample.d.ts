import type { Figures } from './benchmark.ts';

export function median(values: readonly number[]): number;

/** How many milliseconds the work took. */
export function timed(work: () => PromiseLike<unknown>): Promise<number>;

/**
 * The median of each side, after a warm-up. The sides take turns, and turns to go first, so that a change in
 * load falls on both.
 */
export function interleave(samples: number, sides: Record<keyof Figures, () => Promise<number>>): Promise<Figures>;
