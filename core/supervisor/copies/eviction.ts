import { lstatSync } from 'node:fs';
import { readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { layeredFolders, stackOf } from '../layers/claims.ts';
import { describeSnapshot, listSnapshots, snapshotDirectory } from './records.ts';
import { type Site, withStaging } from './staging.ts';

/** Disk space, with hard links counted once. What cannot be read counts as nothing. */
async function measure(directory: string, seen: Set<number>): Promise<number> {
  let bytes = 0;
  for (const name of await readdir(directory).catch(() => [])) {
    const stats = lstatSync(join(directory, name), { throwIfNoEntry: false });
    if (!stats || seen.has(stats.ino)) continue;
    if (stats.nlink > 1) seen.add(stats.ino);
    bytes += stats.blocks * 512 + (stats.isDirectory() ? await measure(join(directory, name), seen) : 0);
  }
  return bytes;
}

/** A template never changes, so it is measured once. */
async function sizeOf(store: string, directory: string): Promise<number> {
  const path = join(directory, 'bytes');
  const noted = Number(await readFile(path, 'utf8').catch(() => ''));
  if (noted > 0) return noted;
  const layers = await Promise.all(layeredFolders.map((folder) => stackOf(store, directory, folder)));
  let bytes = 0;
  for (const part of [directory, ...layers.flat()]) bytes += await measure(part, new Set());
  await writeFile(path, `${bytes}`, { mode: 0o600 });
  return bytes;
}

/** Removes the templates that were used longest ago until the rest fit, but neither `spared` nor one in use. */
export async function evictTemplates(site: Site, maxBytes: number, spared: string): Promise<void> {
  const { store } = site;
  const templates = (await listSnapshots(store)).filter(({ kind }) => kind === 'template');
  const sizes: number[] = [];
  // Another caller may be removing it.
  for (const { id } of templates) sizes.push(await sizeOf(store, snapshotDirectory(store, id)).catch(() => 0));
  let total = sizes.reduce((sum, size) => sum + size, 0);
  for (const [index, { id, usedAt }] of templates.entries()) {
    if (total <= maxBytes) return;
    if (id === spared) continue;
    await withStaging(site, id, 'ifFree', undefined, async (trash) => {
      const now = await describeSnapshot(store, id);
      if (now && now.usedAt !== usedAt) return;
      if (now) await rename(snapshotDirectory(store, id), trash);
      total -= sizes[index] ?? 0;
    });
  }
}
