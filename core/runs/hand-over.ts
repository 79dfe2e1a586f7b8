import { errAsync, okAsync } from 'neverthrow';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Checkout, Sandbox } from '../support/generated/types.ts';
import { deliverChanges } from '../workspace/deliver.ts';
import { type Entry, removeEntry } from '../workspace/saved/entries.ts';
import { type Findings, findingsOf, mustKeep, noFindings } from '../workspace/saved/findings.ts';
import { deliverSaved, markRead } from '../workspace/saved/read.ts';
import { save } from '../workspace/saved/save.ts';
import { withStock } from '../workspace/stock/stock.ts';
import type { Stock } from '../workspace/stock/types.ts';

/** What became of a run's work. */
export interface HandedOver {
  /** Of all but the run's own patch. */
  readonly findings: Findings;
  /** Present if the sandbox may go. */
  readonly saved?: Entry;
  /** Why the work could not be checked or saved, so that the sandbox must stay. */
  readonly problem?: SandboxError;
}

/** Resolves only once the patch is safe. `kept` says whether the sandbox stays. */
export type Receiver = (patch: AsyncIterable<Uint8Array>, kept: boolean) => Fallible<void>;

function secure(sandbox: Sandbox, checkout: Checkout, stock: Stock, keep: boolean): Fallible<HandedOver> {
  const own = stock.sessions.findIndex(({ sessionId }) => sessionId === checkout.sessionId);
  const unread = stock.sessions.some((session, at) => session.unread && at !== own);
  const findings = { ...findingsOf(stock), unread };
  if (keep || mustKeep(findings)) return okAsync({ findings });
  return save(sandbox, stock, false)
    .map((saved) => ({ findings, saved }))
    .orElse((problem) => okAsync({ findings, problem }));
}

async function deliverFrom(saved: Entry, sessionId: string, receive: Receiver): Promise<void> {
  const { sessions } = await deliverSaved(saved, { sessionId }, (patch) => unwrap(receive(patch, false)));
  // The others' patches were read before, and the run names the files that no patch holds.
  for (const at of sessions.keys()) await markRead(saved, at);
}

/** Saves a run's work on the caller's side if that can hold all of it, and then gives its patch to `receive`. */
export const handOver = (
  sandbox: Sandbox,
  checkout: Checkout,
  keep: boolean,
  receive: Receiver,
): Fallible<HandedOver> =>
  withStock(sandbox, (stock) => secure(sandbox, checkout, stock, keep))
    .orElse((problem) => okAsync<HandedOver>({ findings: noFindings, problem }))
    .andThrough(({ saved }) => {
      if (!saved) return deliverChanges(checkout, (patch) => unwrap(receive(patch, true)));
      // The sandbox stays after a failure, and a second copy that nobody reads would never expire.
      return attempt(() => deliverFrom(saved, checkout.sessionId, receive)).orElse((error) =>
        attempt(() => removeEntry(saved).catch(() => {})).andThen(() => errAsync(error)),
      );
    });
