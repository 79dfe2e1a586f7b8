import { mkdir } from 'node:fs/promises';
import { publish, readSnapshot, snapshotDirectory } from '../../../supervisor/copies/records.ts';
import { removeDirectory } from '../../../supervisor/store/removal.ts';
import { removeTree } from '../../../supervisor/store/remove-tree.ts';
import { stagingDirectory } from '../../../supervisor/store/store.ts';
import type { Snapshot, SnapshotRecord } from '../../../support/generated/types.ts';
import { copiesStore, releaseCopies } from './images.ts';

/** Has `commit` make an image, and then records it as a snapshot. */
export async function publishImage(
  store: string,
  facts: Omit<SnapshotRecord, 'format' | 'createdAt' | 'aliases'>,
  commit: () => Promise<void>,
): Promise<Snapshot> {
  const staging = stagingDirectory(copiesStore(store), facts.id);
  try {
    await commit();
    await mkdir(staging, { recursive: true, mode: 0o700 });
    return await publish(copiesStore(store), { ...facts, aliases: [] });
  } catch (error) {
    await removeTree(staging);
    await releaseCopies(store, facts.container);
    throw error;
  }
}

/** Its image stays for as long as a sandbox that started from it does. */
export async function removeSnapshot(store: string, id: string): Promise<void> {
  const record = await readSnapshot(copiesStore(store), id).catch(() => undefined);
  await removeDirectory(snapshotDirectory(copiesStore(store), id), copiesStore(store));
  await releaseCopies(store, record?.container);
}
