import type { Ground } from '../grounds/ground.ts';
import { type Journal, succeeded } from '../journal.ts';
import type { Operation, Plan } from '../plan.ts';

type Breach =
  | 'hang'
  | 'crash'
  | 'lost write'
  | 'lost work'
  | 'half-written file'
  | 'wrong patch'
  | 'wrong result'
  | 'orphan'
  | 'unrecoverable';

export class Violation extends Error {
  constructor(breach: Breach, detail: string) {
    super(`${breach}: ${detail}`);
  }
}

export function check(holds: boolean, breach: Breach, detail: string): asserts holds {
  if (!holds) throw new Violation(breach, detail);
}

type Deed = Operation | 'recover';

/** What the callers of one trial did, and were told. */
export interface History {
  readonly plan: Plan;
  readonly ground: Ground;
  readonly calls: readonly { readonly operation: Deed; readonly journal: Journal }[];
}

export const tried = ({ calls }: History, ...some: Deed[]): boolean =>
  calls.some(({ operation }) => some.includes(operation));

export const successes = ({ calls }: History, ...some: Deed[]): number =>
  calls.filter(({ operation, journal }) => some.includes(operation) && succeeded(journal)).length;

export async function inTime<T>(patienceMs: number, what: string, work: Promise<T>): Promise<T> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new Violation('hang', `${what} took over ${patienceMs} ms`)), patienceMs);
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}
