import { err, type Result, ResultAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { abortedError, type SandboxError } from '../errors/sandbox-error.ts';

/** How long a sandbox has to wind work down after a timeout or an abort. Ending a process can take 2 s of it. */
export const overtimeMs = 5000;

/** Gives `late()` if the work is not over in time. The work itself goes on. */
export const inOvertime = <T>(pending: Fallible<T>, late: () => Result<T, SandboxError>): Fallible<T> =>
  new ResultAsync(
    new Promise((resolve) => {
      const timer = setTimeout(() => resolve(late()), overtimeMs);
      void pending.then((result) => {
        clearTimeout(timer);
        resolve(result);
      });
    }),
  );

/** Once the signal has fired, waits for the work to undo itself, but not for a sandbox that has hung. */
export function windingDown<T>(pending: Fallible<T>, signal: AbortSignal | undefined): Fallible<T> {
  if (signal === undefined) return pending;
  return new ResultAsync(
    new Promise((resolve) => {
      const abort = (): void => void inOvertime(pending, () => err(abortedError(signal))).then(resolve);
      if (signal.aborted) return abort();
      signal.addEventListener('abort', abort, { once: true });
      void pending.then((result) => {
        signal.removeEventListener('abort', abort);
        resolve(result);
      });
    }),
  );
}
