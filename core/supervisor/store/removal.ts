import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rmdir, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { flush } from '../../support/caller/durable.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { attempt } from '../../support/errors/result.ts';
import type { RemovalClaim } from '../../support/seam/driver.ts';
import { recordPath } from './record.ts';
import { removeTree } from './remove-tree.ts';
import type { StoredSandbox } from './store.ts';

/*
 * A claim on a sandbox's removal is an empty directory, `<store>/.old-<nonce>/<random>`. The remover commits by
 * renaming the sandbox into it, and a user cancels it by `rmdir`. The file system lets only one of the two succeed,
 * and a remover that is dead or paused holds nobody up.
 */
const claimsOn = ({ directory, record }: StoredSandbox): string => join(dirname(directory), `.old-${record.nonce}`);

const removeIfEmpty = (path: string): Promise<void> => rmdir(path).catch(ignoring('ENOENT', 'ENOTEMPTY', 'EEXIST'));

export async function claimRemoval(sandbox: StoredSandbox): Promise<Omit<RemovalClaim, 'endProcesses'>> {
  const claim = join(claimsOn(sandbox), randomUUID());
  const release = (): Promise<void> => removeIfEmpty(claim).then(() => removeIfEmpty(dirname(claim)));
  await mkdir(claim, { recursive: true, mode: 0o700 });
  const { mtimeMs } = await stat(recordPath(sandbox.directory));
  const commit = async (): Promise<boolean> =>
    (await rename(sandbox.directory, join(claim, 'sandbox')).then(() => true, ignoring('ENOENT'))) ?? false;
  return { idleMs: Math.max(0, Date.now() - mtimeMs), commit: () => attempt(commit), release: () => attempt(release) };
}

export async function cancelRemovals(sandbox: StoredSandbox): Promise<void> {
  const claims = await readdir(claimsOn(sandbox)).catch(ignoring('ENOENT'));
  for (const name of claims ?? []) await removeIfEmpty(join(claimsOn(sandbox), name));
  if (claims) await removeIfEmpty(claimsOn(sandbox));
}

/** The record's time of modification is that of the last use. */
export const markUsed = ({ directory }: StoredSandbox): Promise<void> =>
  utimes(recordPath(directory), new Date(), new Date()).catch(ignoring('ENOENT'));

/** Removes the files that a committed claim holds. It also ends all other claims, which a namesake must not meet. */
export const clearClaims = (sandbox: StoredSandbox): Promise<void> => removeTree(claimsOn(sandbox));

/** The id is free as soon as this starts, so a crash cannot leave half a sandbox under it. */
export async function removeDirectory(directory: string): Promise<void> {
  const trash = join(dirname(directory), `.old-${randomUUID()}`);
  await rename(directory, trash).catch(ignoring('ENOENT'));
  await flush(dirname(directory));
  await removeTree(trash);
}
