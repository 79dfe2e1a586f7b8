import { okAsync } from 'neverthrow';
import { type Fallible, unlessAborted } from '../../support/errors/result.ts';
import { warn } from '../../support/errors/warn.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import type { Placement } from '../../support/seam/driver.ts';
import { internalsOf } from '../internals.ts';

/** A machine that cannot be reached must not hold up a `stop` or a `close` for long. */
const patienceMs = 5000;

/** Records that someone means to come back, so that `prune` passes the sandbox over. It never fails its caller. */
export function markKept(id: string, placement: Partial<Pick<Placement, 'save' | 'settings'>>): Fallible<void> {
  if (!placement.save || placement.settings?.kept) return okAsync();
  return unlessAborted(placement.save({ kept: true }), AbortSignal.timeout(patienceMs)).orElse(({ code, message }) => {
    const warning = `Sandbox ${id} could not be marked as kept, so pruning may remove it: ${message}`;
    if (code !== 'NotFound') warn(warning, 'SANDBAY_NOT_MARKED');
    return okAsync();
  });
}

/** For a sandbox that is meant to outlast its caller from the start. */
export const keep = (sandbox: Sandbox): Fallible<void> => markKept(sandbox.id, internalsOf(sandbox).placement ?? {});
