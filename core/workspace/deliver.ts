import { errAsync } from 'neverthrow';
import { attempt, type Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Checkout } from '../generated/types.ts';
import { takePatch } from './changes.ts';
import { worktreeOf } from './checkout.ts';

/** Hands the patch to `write`. If that throws or rejects, the changes stay unread. */
export function deliverChanges(
  checkout: Checkout,
  write: (patch: Uint8Array) => void | Promise<void>,
  signal?: AbortSignal,
): Fallible<void> {
  const worktree = worktreeOf.get(checkout);
  if (!worktree) return errAsync(new SandboxError('InvalidInput', 'This is not a checkout that Sandbay opened.'));
  return takePatch(worktree, (patch) => attempt(() => write(patch), 'write the patch'), signal);
}
