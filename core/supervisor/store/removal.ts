import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rmdir, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { flush } from '../../support/caller/durable.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { lastUse } from './last-use.ts';
import { recordPath } from './record.ts';
import { removeTree } from './remove-tree.ts';
import { requireRecord, type StoredSandbox } from './store.ts';

/*
 * A claim on a sandbox's removal is an empty directory, `<store>/.old-<nonce>/<random>`. The remover commits by
 * renaming the sandbox into it, and a user cancels it by `rmdir`. The file system lets only one of the two succeed,
 * and a remover that is dead or paused holds nobody up.
 */
const claimsOn = ({ directory, record }: StoredSandbox): string => join(dirname(directory), `.old-${record.nonce}`);

const removeIfEmpty = (path: string): Promise<void> => rmdir(path).catch(ignoring('ENOENT', 'ENOTEMPTY', 'EEXIST'));

/** Gives the time since the last use. */
export async function claimRemoval(sandbox: StoredSandbox, claim: string): Promise<number> {
  await mkdir(join(claimsOn(sandbox), claim), { recursive: true, mode: 0o700 });
  // It fails for a sandbox that is gone.
  await stat(recordPath(sandbox.directory));
  return Math.max(0, Math.floor(Date.now() - lastUse(sandbox)));
}

/** Gives `false` if the claim was cancelled. A repeat gives the same. */
export async function commitRemoval(sandbox: StoredSandbox, claim: string): Promise<boolean> {
  const moved = join(claimsOn(sandbox), claim, 'sandbox');
  if (await stat(moved).catch(ignoring('ENOENT'))) return true;
  // The rename moves whatever has the id.
  await requireRecord(sandbox);
  return (await rename(sandbox.directory, moved).then(() => true, ignoring('ENOENT'))) ?? false;
}

export const releaseRemoval = (sandbox: StoredSandbox, claim: string): Promise<void> =>
  removeIfEmpty(join(claimsOn(sandbox), claim)).then(() => removeIfEmpty(claimsOn(sandbox)));

export async function cancelRemovals(sandbox: StoredSandbox): Promise<void> {
  const claims = await readdir(claimsOn(sandbox)).catch(ignoring('ENOENT'));
  for (const name of claims ?? []) await removeIfEmpty(join(claimsOn(sandbox), name));
  if (claims) await removeIfEmpty(claimsOn(sandbox));
}

export const markUsed = ({ directory }: StoredSandbox): Promise<void> =>
  utimes(recordPath(directory), new Date(), new Date()).catch(ignoring('ENOENT'));

/** Removes the files that a committed claim holds. It also ends all other claims, which a namesake must not meet. */
export const clearClaims = (sandbox: StoredSandbox): Promise<void> => removeTree(claimsOn(sandbox));

/** The id is free as soon as this starts, so a crash cannot leave half a sandbox under it. */
export async function removeDirectory(directory: string, store = dirname(directory)): Promise<void> {
  const trash = join(store, `.old-${randomUUID()}`);
  await rename(directory, trash).catch(ignoring('ENOENT'));
  await flush(dirname(directory));
  await removeTree(trash);
}
