import { err, errAsync, ok, okAsync, type Result, ResultAsync } from 'neverthrow';
import { toSandboxError } from './convert.ts';
import { abortedError, type SandboxError } from './sandbox-error.ts';

export type Fallible<T> = ResultAsync<T, SandboxError>;

/** Runs code that throws, and converts what it throws. `action` completes "Cannot …". */
export function attempt<T>(work: () => T | PromiseLike<T>, action?: string): Fallible<T> {
  const settle = async (): Promise<Result<T, SandboxError>> => {
    try {
      return ok(await work());
    } catch (error) {
      return err(toSandboxError(error, action));
    }
  };
  return new ResultAsync(settle());
}

/** Gives the value of a Result, or rejects with its `SandboxError`. */
export async function unwrap<T>(pending: Result<T, SandboxError> | PromiseLike<Result<T, SandboxError>>): Promise<T> {
  const result = await pending;
  if (result.isErr()) throw result.error;
  return result.value;
}

/** Rejects as the web's own calls do: for an abort with the signal's reason, and otherwise with the error. */
export const toPromise = <T>(result: Fallible<T>): Promise<T> =>
  unwrap(result).catch((error) => Promise.reject(error.code === 'Aborted' ? error.cause : error));

/** Stops waiting when the signal fires. The work itself goes on. */
export function unlessAborted<T>(pending: Fallible<T>, signal: AbortSignal | undefined): Fallible<T> {
  if (signal === undefined) return pending;
  return new ResultAsync(
    new Promise((resolve) => {
      const abort = (): void => resolve(err(abortedError(signal)));
      if (signal.aborted) return abort();
      signal.addEventListener('abort', abort, { once: true });
      void pending.then((result) => {
        signal.removeEventListener('abort', abort);
        resolve(result);
      });
    }),
  );
}

/** Turns "it is not there" into a value. */
export const whenMissing =
  <T>(value: T) =>
  (error: SandboxError): Fallible<T> =>
    error.code === 'NotFound' || error.code === 'NotDirectory' ? okAsync(value) : errAsync(error);
