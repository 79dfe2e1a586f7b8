import { okAsync, ResultAsync } from 'neverthrow';
import { type Fallible, unlessAborted } from '../support/errors/result.ts';
import type { Sandbox } from '../support/generated/types.ts';
import { internalsOf } from './internals.ts';
import printSize from './scripts/print-size.sh.ts';
import { runStep } from './step.ts';
import { survey } from './survey.ts';

/** Whoever waits for a program or a patch must not wait long for a figure. */
const patienceMs = 10_000;

const total = (printed: string, what: string): number =>
  [...printed.matchAll(new RegExp(` (\\d+) ${what}`, 'g'))].reduce((sum, [, count]) => sum + Number(count), 0);

/**
 * Notes the size of the patch in the record of a sandbox that the command made, for a listing to show.
 * After a failure the last size stays, with its own time.
 */
export function noteChange(sandbox: Sandbox): Fallible<void> {
  const { placement } = internalsOf(sandbox);
  if (!placement?.settings.plan) return okAsync();
  const [at, signal] = [new Date().toISOString(), AbortSignal.timeout(patienceMs)];
  return survey(sandbox, signal)
    .andThen(({ sessions }) =>
      ResultAsync.combine(sessions.map((session) => runStep(session, { name: 'changes', script: printSize, signal }))),
    )
    .andThen((printed) => {
      if (printed.length === 0) return okAsync();
      const sum = (what: string): number => total(printed.join(''), what);
      const change = { files: sum('file'), insertions: sum('insertion'), deletions: sum('deletion'), at };
      return unlessAborted(placement.save({ change }), signal);
    })
    .orElse(() => okAsync());
}
