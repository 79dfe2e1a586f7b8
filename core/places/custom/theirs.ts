import { messageOf, toSandboxError } from '../../support/errors/convert.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';

/** Runs a provider's own code. `action` completes "Cannot …". */
export async function theirs<T>(action: string, work: () => T | PromiseLike<T>, signal?: AbortSignal): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    checkAborted(signal);
    if (SandboxError.isInstance(cause)) throw cause;
    const { code, details } = toSandboxError(cause);
    const message = `Cannot ${action}: ${messageOf(cause).trim().replace(/\.$/, '')}.`;
    // A missing program or a daemon that is down must not read as a sandbox that is gone.
    throw new SandboxError(code === 'NotFound' ? 'Unavailable' : code, message, { cause, details });
  }
}
