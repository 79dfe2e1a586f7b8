import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { warn } from '../support/errors/warn.ts';
import type { Sandbox } from '../support/generated/types.ts';

/** Saves the sandbox's patches, or gives the reason to keep it. */
async function reasonToKeep(sandbox: Sandbox): Promise<string | undefined> {
  const [{ saveBeforeRemoval }, { strandedLines }] = await Promise.all([
    import('../workspace/saved/before-removal.ts'),
    import('../workspace/saved/findings.ts'),
  ]);
  const { id } = sandbox;
  const { unread, stranded } = await unwrap(saveBeforeRemoval(sandbox, 'owner'));
  const reasons = [
    ...(unread ? [`it has unread changes. Resume it, or run \`sandbay diff ${id}\`.`] : []),
    ...(stranded.length > 0 ? [`it has work that its patch lacks:${strandedLines(id, stranded)}`] : []),
  ];
  return reasons.join(' Also, ') || undefined;
}

/** Destroys a sandbox, unless it may hold the only copy of an agent's work. `view` gives a connected handle. */
export async function destroyOrKeep(sandbox: Sandbox, view: Fallible<Sandbox>): Promise<void> {
  const { id } = sandbox;
  const looked = await view.andThen((connected) => attempt(() => reasonToKeep(connected)));
  // Another handle has destroyed it.
  if (looked.isErr() && looked.error.code === 'NotFound' && (await view).isErr()) return;
  const reason = looked.isOk()
    ? looked.value
    : `its work cannot be checked and saved (${looked.error.message}). Resume it, or run \`sandbay diff ${id}\`.`;
  const ended = await (reason ? sandbox.stop() : sandbox.destroy());
  if (reason) warn(`Sandbox ${id} is kept: ${reason}`, 'SANDBAY_KEPT');
  if (ended.isErr()) warn(`Sandbox ${id} was not cleaned up: ${ended.error.message}`, 'SANDBAY_CLEANUP_FAILED');
}
