import { okAsync } from 'neverthrow';
import type { Fallible } from '../../support/errors/result.ts';
import type { Connection, Placement } from '../../support/seam/driver.ts';

export const renewalMs = 60_000;

/** An open handle is a use. It is noted again and again, since a caller that crashes cannot say when it ended. */
export function trackUse(placement: Placement, connection: Connection): Fallible<void> {
  if (!placement.noteUse) return okAsync();
  return placement
    .noteUse()
    .orTee((error) => connection.close(error))
    .map(() => {
      if (connection.closed.aborted) return;
      const timer = setInterval(() => void placement.noteUse?.(), renewalMs).unref();
      connection.closed.addEventListener('abort', () => clearInterval(timer));
    });
}
