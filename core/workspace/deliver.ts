import { errAsync } from 'neverthrow';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Checkout, Sandbox } from '../support/generated/types.ts';
import { takePatch } from './changes.ts';
import { behindCheckout } from './checkout.ts';

/** Takes a patch of any size. It must read to the end, and resolve only once the patch is safe. */
export type PatchSink = (patch: AsyncIterable<Uint8Array>) => unknown;

export function streamTo(sandbox: Sandbox, path: string, write: PatchSink, signal?: AbortSignal): Fallible<void> {
  let whole = false;
  async function* patch(): AsyncGenerator<Uint8Array> {
    yield* await unwrap(sandbox.readStream({ path, signal }));
    whole = true;
  }
  return attempt(async () => {
    await write(patch());
    if (!whole) throw new Error('it was not read to its end');
  }, 'write the patch');
}

/** Streams the patch to `write`. If that throws, rejects or stops early, the changes stay unread. */
export function deliverChanges(checkout: Checkout, write: PatchSink, signal?: AbortSignal): Fallible<void> {
  const session = behindCheckout(checkout)?.session;
  if (!session) return errAsync(new SandboxError('InvalidInput', 'This is not a checkout that Sandbay opened.'));
  return takePatch(session, (path) => streamTo(session.sandbox, path, write, signal), { signal });
}
