import { limits } from '../../../spec/limits.ts';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { checkAborted } from '../../support/errors/sandbox-error.ts';
import { lastOf, refusal } from '../plan/entries.ts';
import type { Plan } from '../plan/settle.ts';
import { disband, lineUp } from './field.ts';
import { winnerOf } from './judge.ts';
import { prepareLogs } from './logs.ts';
import { ready, runAttempt } from './one.ts';
import type { Attempt, Trial } from './types.ts';

export function readCount(text: string): number {
  const count = /^\d+$/.test(text.trim()) ? Number(text) : 0;
  if (count >= 1 && count <= limits.attempts) return count;
  throw refusal({ label: '-n' }, `must be a whole number from 1 to ${limits.attempts}, but got "${text}".`);
}

export function checkOf({ entries }: Plan): string {
  const check = lastOf(entries, 'check')?.text;
  if (check?.trim()) return check;
  throw refusal({ label: '`try`' }, 'needs a check to judge by. Add --check "npm test", or "check" in sandbay.json.');
}

export interface Tried {
  readonly winner: Attempt | undefined;
  readonly attempts: readonly Attempt[];
}

/** Runs attempts side by side, and judges them by the check. It fails only before any program has started. */
export const tryAttempts = (trial: Trial): Fallible<Tried> =>
  attempt(async () => {
    const runners = await unwrap(lineUp(trial));
    const ids = runners.map(({ sandbox }) => sandbox.id);
    const starters = await attempt(async () => {
      await prepareLogs(ids);
      const all = await Promise.all(
        runners.map(async (runner, at) => ({ runner, program: await ready(trial, runner, at + 1) })),
      );
      checkAborted(trial.interrupt);
      return all;
    });
    if (starters.isErr()) {
      await disband(runners);
      throw starters.error;
    }
    trial.onStarted(ids);
    const attempts = await Promise.all(
      starters.value.map(async ({ runner, program }, at) => {
        const made = await runAttempt(trial, runner, program, at + 1);
        trial.onFinished(made);
        return made;
      }),
    );
    return { winner: winnerOf(attempts), attempts };
  });
