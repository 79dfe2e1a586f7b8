import { HarnessSandboxAuthenticationError } from '@ai-sdk/harness';
import { type Fallible, toPromise, whenMissing } from '../../core/kit.ts';

/** A refused login rejects with the harness's own error. */
export async function settle<T>(pending: Fallible<T>): Promise<T> {
  const result = await pending;
  if (result.isOk() || result.error.code !== 'Authentication') return toPromise(pending);
  const { error } = result;
  throw new HarnessSandboxAuthenticationError({ message: error.message, sandboxProviderId: 'sandbay', cause: error });
}

/** A missing file reads as `null`. */
export const settleOrNull = <T>(result: Fallible<T>): Promise<T | null> => settle(result.orElse(whenMissing(null)));

export const providerId = (name: string): string => `sandbay-${name}`;
