import { err, type Result, ResultAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { abortedError, type SandboxError } from '../errors/sandbox-error.ts';

/** How long a sandbox has to wind work down after a timeout or an abort. Ending a process can take 2 s of it. */
export const overtimeMs = 5000;

/** The same for an aborted creation, which may have to stop a sandbox that has hung before it can remove it. */
export const undoingMs: number = 3 * overtimeMs;

type Late<T> = () => Result<T, SandboxError>;

/** Gives `late()` if the work is not over in time. The work itself goes on. */
export const inOvertime = <T>(pending: Fallible<T>, late: Late<T>, ms: number = overtimeMs): Fallible<T> =>
  new ResultAsync(
    new Promise((resolve) => {
      const timer = setTimeout(() => resolve(late()), ms);
      void pending.then((result) => {
        clearTimeout(timer);
        resolve(result);
      });
    }),
  );

/** Once the signal has fired, waits for the work to undo itself, but not for a sandbox that has hung. */
export function windingDown<T>(
  pending: Fallible<T>,
  signal: AbortSignal | undefined,
  patience?: { readonly ms: number; readonly onLate: () => void },
): Fallible<T> {
  if (signal === undefined) return pending;
  const late: Late<T> = () => {
    patience?.onLate();
    return err(abortedError(signal));
  };
  return new ResultAsync(
    new Promise((resolve) => {
      const abort = (): void => void inOvertime(pending, late, patience?.ms).then(resolve);
      if (signal.aborted) return abort();
      signal.addEventListener('abort', abort, { once: true });
      void pending.then((result) => {
        signal.removeEventListener('abort', abort);
        resolve(result);
      });
    }),
  );
}
