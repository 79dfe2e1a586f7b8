import { setTimeout as sleep } from 'node:timers/promises';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { sha256 } from '../../support/streams/claims.ts';

const patienceMs = 60_000;

/** Repeats an attempt that gives nothing because another process came between. */
export async function untilDone<T>(
  name: string,
  signal: AbortSignal | undefined,
  attempt: (isFirst: boolean) => Promise<T | undefined>,
): Promise<T> {
  const deadline = performance.now() + patienceMs;
  for (let round = 0; performance.now() < deadline; round += 1) {
    checkAborted(signal);
    const result = await attempt(round === 0);
    if (result !== undefined) return result;
    // At random, so that two that stopped each other do not meet again.
    await sleep(Math.random() * Math.min(5 * 2 ** round, 300));
  }
  throw new SandboxError('Unavailable', `Something else keeps changing ${name}, so it was not written. Try again.`);
}

export interface Rewrite {
  readonly path: string;
  /** What was read, or nothing if there was no file. */
  readonly before: Uint8Array | undefined;
  readonly after: Uint8Array | string;
  readonly signal?: AbortSignal | undefined;
}

/** Writes a file if it is still as it was read, and says whether it did. */
export async function rewrite(sandbox: Sandbox, { path, before, after, signal }: Rewrite): Promise<boolean> {
  const written = await sandbox.writeFile({
    path,
    content: after,
    expected: before ? sha256(before) : 'missing',
    signal,
  });
  if (written.isErr() && written.error.code !== 'AlreadyExists') throw written.error;
  return written.isOk();
}
