import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import type { Outcome } from './outcome.ts';
import type { Plan } from './plan.ts';
import { attempts } from './worker.ts';

export interface Logged extends Outcome {
  readonly seed: string;
}

/** A line that an interruption cut short is left out. */
export const readLog = (file: string | undefined): Logged[] =>
  (file && existsSync(file) ? readFileSync(file, 'utf8') : '').split('\n').flatMap((line) => {
    try {
      return JSON.parse(line);
    } catch {
      return [];
    }
  });

/** The line break comes first, so that it ends such a line. */
export const appendLog = (file: string, outcome: Logged): void => appendFileSync(file, `\n${JSON.stringify(outcome)}`);

/** The plans that have neither struck, nor failed, nor used up their attempts. */
export function unfinished(plans: readonly Plan[], outcomes: readonly Outcome[]): Plan[] {
  const trials = Map.groupBy(outcomes, ({ plan }) => JSON.stringify(plan));
  return plans.filter((plan) => {
    const own = trials.get(JSON.stringify(plan)) ?? [];
    return own.length < attempts && !own.some(({ struck, violation }) => struck || violation);
  });
}
