import { join } from 'node:path';
import { unwrap } from '../../support/errors/result.ts';
import type { SandboxRecord } from '../../support/generated/types.ts';
import { removeUnusedLayers } from '../layers/claims.ts';
import { DirectoryPlacement, type HostLauncher } from '../store/placement.ts';
import { readRecord } from '../store/record.ts';
import { removeTree } from '../store/remove-tree.ts';
import { createSandbox, directoryNames, locate, stagingDirectory } from '../store/store.ts';
import { withLock } from './locks.ts';
import { preparingPrefix } from './records.ts';

/** Where sandboxes are kept, and how they start. */
export interface Site {
  readonly store: string;
  readonly launcher: HostLauncher;
}

/** Clears what an earlier holder of the lock left. */
async function clear({ store, launcher }: Site, name: string): Promise<void> {
  await removeTree(stagingDirectory(store, name));
  for (const entry of await directoryNames(store)) {
    const path = join(store, entry);
    const record = entry.startsWith(preparingPrefix) ? await readRecord(path).catch(() => undefined) : undefined;
    if (record?.id === name) await unwrap(new DirectoryPlacement(await locate(path, record), launcher).destroy());
  }
}

/** Lends the staging directory of a name, which does not exist yet, and removes whatever `work` leaves unfinished. */
export const withStaging = <T>(
  site: Site,
  name: string,
  mode: 'exclusive' | 'ifFree',
  signal: AbortSignal | undefined,
  work: (staging: string) => Promise<T>,
): Promise<T | undefined> =>
  withLock(site.store, name, mode, signal, async () => {
    await clear(site, name);
    try {
      return await work(stagingDirectory(site.store, name));
    } finally {
      await clear(site, name);
      await removeUnusedLayers(site.store);
    }
  });

/** Creates a sandbox whose files `fill` supplies. */
export async function createCopy(
  site: Site,
  record: SandboxRecord,
  signal: AbortSignal | undefined,
  fill: (staging: string) => Promise<void>,
): Promise<DirectoryPlacement> {
  const { store, launcher } = site;
  await withStaging(site, record.nonce, 'exclusive', signal, () => createSandbox(store, record, { fill }));
  return new DirectoryPlacement(await locate(join(store, record.id), record), launcher);
}
