import { errAsync } from 'neverthrow';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Checkout, Sandbox } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import { entriesAmong, storedNames } from '../../workspace/saved/entries.ts';
import { lendAccess } from '../access.ts';
import { createForPlan } from '../fresh.ts';
import { withNewId } from '../ids.ts';
import type { Wish } from '../last-will.ts';
import type { Trial } from './types.ts';

/** One attempt's sandbox. */
export interface Runner {
  sandbox: Sandbox;
  readonly will: (wish: Wish) => Promise<void>;
}

const openCheckout = ({ plan }: Trial, sandbox: Sandbox, signal: AbortSignal): Fallible<Checkout> =>
  plan.workspace.open({ sessionId: 'try', sandbox, signal });

/** Unlike `Promise.all`, it fails only once nothing is under way. */
async function allOf<T>(works: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(works);
  return Promise.all(works);
}

/** Each checkout read the repository for itself, and the user may have been at work meanwhile. */
async function requireSameStart(checkouts: readonly Checkout[]): Promise<void> {
  if (new Set(checkouts.map(({ base }) => base)).size === 1) return;
  const treeOf = async (checkout: Checkout): Promise<string> =>
    (await unwrap(checkout.exec(own({ argv: ['git', 'rev-parse', `${checkout.base}^{tree}`] })))).stdout;
  if (new Set(await allOf(checkouts.map(treeOf))).size === 1) return;
  const message = 'Your files changed while the attempts were checked out, so they would not start alike. Try again.';
  throw new SandboxError('Unavailable', message);
}

async function fill(trial: Trial, stem: string, runners: Runner[]): Promise<void> {
  const { provider, plan, interrupt: signal } = trial;
  const [firstId = '', ...otherIds] = Array.from({ length: trial.count }, (_, at) => `${stem}-${at + 1}`);
  const enter = async (making: Fallible<Sandbox>, id: string): Promise<Sandbox> => {
    const runner = { sandbox: await unwrap(making), will: trial.willFor(id) };
    runners.push(runner);
    await runner.will('rm');
    return runner.sandbox;
  };
  const create = (id: string): Promise<Sandbox> =>
    enter(createForPlan(provider, plan, { id, signal, program: trial.words[0] }, trial), id);

  const first = await create(firstId);
  if (first.capabilities.snapshots) {
    await unwrap(openCheckout(trial, first, signal));
    for (const id of otherIds) await unwrap(lendAccess(await enter(first.fork({ id, signal }), id), plan.access));
  } else {
    if (plan.hasSetup && otherIds.length > 0) trial.onSetupForEach();
    const all = [first, ...(await allOf(otherIds.map(create)))];
    await requireSameStart(await allOf(all.map((sandbox) => unwrap(openCheckout(trial, sandbox, signal)))));
  }
  checkAborted(signal);
}

/** Makes a sandbox for each attempt, in order, all with the same files. If that fails, nothing is left. */
export const lineUp = (trial: Trial): Fallible<Runner[]> =>
  attempt(async () => new Set(entriesAmong(await storedNames()).map(({ id }) => id))).andThen((saved) =>
    withNewId(trial.id, (stem) => {
      // A namesake would hide the patch of an earlier attempt.
      if (trial.id === undefined && saved.has(`${stem}-1`)) return errAsync(new SandboxError('AlreadyExists', stem));
      const runners: Runner[] = [];
      return attempt(() => fill(trial, stem, runners))
        .map(() =>
          runners.sort((one, other) => one.sandbox.id.localeCompare(other.sandbox.id, 'en', { numeric: true })),
        )
        .mapErr(async (error) => {
          await disband(runners);
          return error;
        });
    }),
  );

/** For sandboxes in which no program has run. */
export async function disband(runners: readonly Runner[]): Promise<void> {
  await Promise.all(runners.map(({ sandbox, will }) => sandbox.destroy().map(() => will('nothing'))));
}
