import { hasExited, pidSpace } from '../support/caller/pids.ts';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Driver, Placement, RemovalClaim, Settings } from '../support/seam/driver.ts';
import { renewalMs } from './prune/use.ts';

/** A caller notes its use again and again, so one that has been silent for this long is gone or cut off. */
export const silenceMs: number = 3 * renewalMs;

/** What a record holds while this process runs its template. */
export const thisPreparer = (): string => `${pidSpace()}-${process.pid}`;

export function hasDied(preparer = ''): boolean {
  const [space, pid] = preparer.split('-');
  return space === pidSpace() && hasExited(Number(pid));
}

/** Whether a process of this machine is known to be preparing it still. */
export const isPreparing = ({ prepared, preparer }: Settings): boolean =>
  !prepared && preparer?.startsWith(`${pidSpace()}-`) === true && !hasDied(preparer);

/** Calls `use` with the right to remove a sandbox whose template nobody runs any more. Gives `false` for any other. */
async function ifAbandoned(placement: Placement, use: (claim: RemovalClaim) => Promise<boolean>): Promise<boolean> {
  const { prepared, preparer } = placement.settings;
  if (prepared || !placement.claimRemoval) return false;
  const died = hasDied(preparer);
  const claim = await unwrap(placement.claimRemoval());
  try {
    return (died || (claim.idleMs ?? 0) > silenceMs) && (await use(claim));
  } finally {
    await claim.release();
  }
}

export const isAbandoned = (placement: Placement): Fallible<boolean> =>
  attempt(() => ifAbandoned(placement, async () => true));

export const unprepared = (id: string, abandoned: boolean): SandboxError =>
  abandoned
    ? new SandboxError('NotFound', `The creation of sandbox "${id}" was cut short. Create it again.`)
    : new SandboxError('Unavailable', `Sandbox "${id}" is still being prepared. Wait, or destroy it.`);

/**
 * Removes the sandbox with this id if its caller died during its template, and tells whether it did.
 * No work is lost, since that `create` never returned.
 */
export const clearAbandoned = (driver: Driver, id: string, signal: AbortSignal | undefined): Fallible<boolean> =>
  attempt(async () => {
    // `find` may start a machine, so it comes only after a look that starts none.
    const look = (): Fallible<boolean> | undefined =>
      driver.isPrepared?.(id, signal) ?? driver.inspect?.(id, signal).map(({ record }) => record.prepared);
    if ((await look())?.unwrapOr(true) !== false) return false;
    const placement = await unwrap(driver.find(id, signal));
    return ifAbandoned(placement, async (claim) => {
      // The caller may have finished its template just before it died.
      if ((await look())?.unwrapOr(true) !== false) return false;
      await unwrap(claim.endProcesses());
      if (!(await unwrap(claim.commit()))) return false;
      await unwrap(placement.discard?.() ?? placement.destroy());
      return true;
    });
  });
