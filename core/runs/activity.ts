import { okAsync } from 'neverthrow';
import { type Fallible, unlessAborted } from '../support/errors/result.ts';
import type { Activity, Sandbox } from '../support/generated/types.ts';
import { internalsOf } from '../workspace/internals.ts';
import { noteChange } from '../workspace/size.ts';

const patienceMs = 5000;

/** A note only informs, so its failure is nobody's. */
function noteActivity(sandbox: Sandbox, activity: Omit<Activity, 'at'>): Fallible<void> {
  const saving = internalsOf(sandbox).placement?.save({ activity: { ...activity, at: new Date().toISOString() } });
  return unlessAborted(saving ?? okAsync(), AbortSignal.timeout(patienceMs)).orElse(() => okAsync());
}

/** Tells a listing that the sandbox's program has started. */
export const noteWorking = (sandbox: Sandbox): Fallible<void> => noteActivity(sandbox, { state: 'working' });

/** Tells a listing that the sandbox's program has ended, and how much it has changed. */
export const noteEnded = (sandbox: Sandbox, exitCode: number | undefined): Fallible<void> =>
  noteActivity(sandbox, { state: 'ended', exitCode }).andThen(() => noteChange(sandbox));

/** Tells a listing that the program has ended with its link or its machine, so that nothing can be measured. */
export const noteCutOff = (sandbox: Sandbox): Fallible<void> => noteActivity(sandbox, { state: 'ended' });
