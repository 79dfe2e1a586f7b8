import { HarnessSandboxAuthenticationError } from '@ai-sdk/harness';
import type { ExecResult, Exit, SandboxError } from '../../core/index.ts';
import { type Fallible, unwrap, whenMissing } from '../../core/support/errors/result.ts';

function toRejection(error: SandboxError): unknown {
  if (error.code === 'Aborted') return error.cause;
  if (error.code !== 'Authentication') return error;
  return new HarnessSandboxAuthenticationError({ message: error.message, sandboxProviderId: 'sandbay', cause: error });
}

/** Rejects as the harness expects: an abort with the signal's own reason. */
export const settle = <T>(result: Fallible<T>): Promise<T> =>
  unwrap(result).catch((error) => Promise.reject(toRejection(error)));

/** A missing file reads as `null`. */
export const settleOrNull = <T>(result: Fallible<T>): Promise<T | null> => settle(result.orElse(whenMissing(null)));

export const providerId = (name: string): string => `sandbay-${name}`;

export const toExit = ({ exitCode }: Exit): Pick<Exit, 'exitCode'> => ({ exitCode });

export const toRunResult = ({
  exitCode,
  stdout,
  stderr,
}: ExecResult): Pick<ExecResult, 'exitCode' | 'stdout' | 'stderr'> => ({
  exitCode,
  stdout,
  stderr,
});
