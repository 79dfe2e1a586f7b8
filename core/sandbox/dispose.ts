import { attempt, type Fallible, unwrap } from '../errors/result.ts';
import { warn } from '../errors/warn.ts';
import type { Sandbox } from '../generated/types.ts';

async function hasUnreadWork(sandbox: Sandbox): Promise<boolean> {
  const { hasUnreadChanges } = await import('../workspace/unread.ts');
  return unwrap(hasUnreadChanges(sandbox));
}

/** Destroys a sandbox, unless it may hold the only copy of an agent's work. `view` gives a connected handle. */
export async function destroyOrKeep(sandbox: Sandbox, view: Fallible<Sandbox>): Promise<void> {
  const unread = await view.andThen((connected) => attempt(() => hasUnreadWork(connected)));
  // Another handle has destroyed it.
  if (unread.isErr() && unread.error.code === 'NotFound' && (await view).isErr()) return;
  const keep = unread.unwrapOr(true);
  const ended = await (keep ? sandbox.stop() : sandbox.destroy());
  if (keep) {
    const why = unread.isOk() ? 'it has unread changes' : `its checkouts cannot be checked (${unread.error.message})`;
    warn(`Sandbox ${sandbox.id} is kept: ${why}. Resume it, or run \`sandbay diff ${sandbox.id}\`.`, 'SANDBAY_KEPT');
  }
  if (ended.isErr()) warn(`Sandbox ${sandbox.id} was not cleaned up: ${ended.error.message}`, 'SANDBAY_CLEANUP_FAILED');
}
