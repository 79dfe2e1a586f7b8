import { okAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import type { Sandbox } from '../generated/types.ts';
import { withStock } from '../workspace/stock/stock.ts';
import type { Entry } from './entries.ts';
import { type Findings, findingsOf, mustKeep } from './findings.ts';
import { save } from './save.ts';

export interface Clearance {
  readonly findings: Findings;
  /** Absent if the sandbox must be kept, or never had anything to save. */
  readonly saved?: Entry;
}

export interface Removal {
  /** Whether a patch that was read is known to have arrived. A caller that crashed may have lost it. */
  readonly delivered: boolean;
  readonly signal?: AbortSignal | undefined;
}

/** The step before every removal that nobody forced. The sandbox may go only if this succeeds, and `mustKeep` is false. */
export const saveBeforeRemoval = (sandbox: Sandbox, { delivered, signal }: Removal): Fallible<Clearance> =>
  withStock(
    sandbox,
    (stock) => {
      const findings = findingsOf(stock);
      const isBare = stock.sessions.length === 0 && stock.beside.patch === undefined;
      if (isBare || mustKeep(findings)) return okAsync({ findings });
      return save(sandbox, stock, delivered).map((saved) => ({ findings, saved }));
    },
    signal,
  );
