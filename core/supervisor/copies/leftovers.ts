import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { PruneEntry } from '../../support/generated/types.ts';
import { removeLayer, unusedLayers } from '../layers/claims.ts';
import { leftover, locksDirectory } from '../store/leftovers.ts';
import { stagingDirectory } from '../store/store.ts';
import { lockNames } from './locks.ts';
import { type Site, withStaging } from './staging.ts';

/** Clears half-made copies and templates. Taking a lock that nobody holds clears what its last holder left. */
export async function clearCopies(site: Site, ageMs: number, signal: AbortSignal | undefined): Promise<PruneEntry[]> {
  const entries: PruneEntry[] = [];
  for (const name of await lockNames(site.store)) {
    const staging = stagingDirectory(site.store, name);
    const path = existsSync(staging) ? staging : join(locksDirectory(site.store), name);
    const clear = async (): Promise<PruneEntry['outcome']> =>
      (await withStaging(site, name, 'ifFree', signal, async () => true)) ? 'removed' : 'running';
    entries.push(...(await leftover(path, ageMs, clear)));
  }
  return entries;
}

/** Clears the layers whose last user was removed by a caller that died just then. */
export async function clearLayers(store: string): Promise<PruneEntry[]> {
  const entries: PruneEntry[] = [];
  for (const layer of await unusedLayers(store))
    entries.push(...(await leftover(layer, 0, () => removeLayer(store, layer).then(() => 'removed'))));
  return entries;
}
