import { errAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Checkout } from '../support/generated/types.ts';
import { takePatch } from './changes.ts';
import { behindCheckout } from './checkout.ts';
import { type PatchSink, streamTo } from './sink.ts';

/** Streams the patch to `write`. If that throws, rejects or stops early, the changes stay unread. */
export function deliverChanges(checkout: Checkout, write: PatchSink, signal?: AbortSignal): Fallible<void> {
  const session = behindCheckout(checkout)?.session;
  if (!session) return errAsync(new SandboxError('InvalidInput', 'This is not a checkout that Sandbay opened.'));
  return takePatch(session, (path) => streamTo(session.sandbox, path, write, signal), { signal });
}
