import { okAsync } from 'neverthrow';
import type { Fallible } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { internalsOf } from '../internals.ts';
import { withStock } from '../stock/stock.ts';
import { type Findings, findingsOf, mustKeep } from './findings.ts';
import { save } from './save.ts';

/** Who removes it: the handle that created it, a user, pruning after a crash, or pruning of those that were kept. */
export type Remover = 'owner' | 'user' | 'prune' | 'pruneKept';

/** From when the files count as work in a sandbox that never had a checkout. To its owner, such a one is scratch. */
function workedSince(sandbox: Sandbox, remover: Remover): Date | undefined {
  const { createdAt, root } = internalsOf(sandbox).placement?.settings ?? {};
  return remover !== 'owner' && createdAt && !root ? new Date(createdAt) : undefined;
}

/** The step before every removal that nobody forced. The sandbox may go only if this succeeds, and `mustKeep` is false. */
export const saveBeforeRemoval = (sandbox: Sandbox, remover: Remover): Fallible<Findings> =>
  withStock(
    sandbox,
    (stock) => {
      const findings = findingsOf(stock);
      const hasCheckout = stock.sessions.length > 0;
      // With no checkout, its files are what it was kept for, and nobody is there to hear which were too large to save.
      if (remover === 'pruneKept' && !hasCheckout && findings.unsaved.length > 0)
        return okAsync({ ...findings, unread: true });
      const isBare = !hasCheckout && stock.beside.patch === undefined;
      if (isBare || mustKeep(findings)) return okAsync(findings);
      // A caller that crashed may have lost the patch that it read.
      const delivered = remover === 'pruneKept' ? hasCheckout : remover !== 'prune';
      return save(sandbox, stock, delivered).map(() => findings);
    },
    { since: workedSince(sandbox, remover) },
  );
