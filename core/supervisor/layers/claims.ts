import { randomUUID } from 'node:crypto';
import { link, mkdir, readdir, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { flush } from '../../support/caller/durable.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { removeTree } from '../store/remove-tree.ts';

/*
 * <store>/.layers/<id>/files/         a layer, which never changes once a second folder has it
 * <store>/.layers/<id>/claims         an empty file
 * <owner>/workspace/, <owner>/home/   what a sandbox or snapshot has above its layers
 * <owner>/layers/<folder>/<n>-<id>    a hard link to `claims`; the highest number is the newest layer
 *
 * So the file system counts a layer's users, wherever their directories are moved to and whatever their records say.
 * A claim is only ever linked from another, so a layer that has none never gains one, and no lock is needed.
 */
export const layeredFolders = ['workspace', 'home'] as const;
export type LayeredFolder = (typeof layeredFolders)[number];

const shelfOf = (store: string): string => join(store, '.layers');
export const layersOf = (owner: string): string => join(owner, 'layers');

const namesIn = async (directory: string): Promise<string[]> =>
  ((await readdir(directory).catch(ignoring('ENOENT', 'ENOTDIR'))) ?? []).sort();

const claimsOf = (owner: string, folder: LayeredFolder): Promise<string[]> => namesIn(join(layersOf(owner), folder));

const layerOf = (claim: string): string => claim.slice(claim.indexOf('-') + 1);

/** The directories that lie beneath a folder, newest first. */
export const stackOf = async (store: string, owner: string, folder: LayeredFolder): Promise<string[]> =>
  (await claimsOf(owner, folder)).reverse().map((claim) => join(shelfOf(store), layerOf(claim), 'files'));

/** Gives an owner its mount points, and no layer yet. */
export async function makeStacks(owner: string): Promise<void> {
  for (const name of [...layeredFolders, 'empty', 'merged', 'spare'])
    await mkdir(join(layersOf(owner), name), { recursive: true, mode: 0o700 });
  await flush(layersOf(owner));
}

export async function shareLayers(from: string, to: string): Promise<void> {
  await makeStacks(to);
  for (const folder of layeredFolders)
    for (const claim of await claimsOf(from, folder))
      await link(join(layersOf(from), folder, claim), join(layersOf(to), folder, claim));
}

async function namedLayers(store: string): Promise<Set<string>> {
  const named = new Set<string>();
  for (const parent of [store, join(store, '.snapshots')])
    for (const owner of await namesIn(parent))
      for (const folder of layeredFolders) {
        // A store may hold what is not Sandbay's, such as lost+found.
        const claims = await claimsOf(join(parent, owner), folder).catch(ignoring('EACCES'));
        for (const claim of claims ?? []) named.add(layerOf(claim));
      }
  return named;
}

export async function unusedLayers(store: string): Promise<string[]> {
  const unlinked: string[] = [];
  for (const id of await namesIn(shelfOf(store)))
    if ((await stat(join(shelfOf(store), id, 'claims')).catch(ignoring('ENOENT')))?.nlink === 1) unlinked.push(id);
  if (unlinked.length === 0) return [];
  // A store that came back from a backup may have lost its hard links.
  const named = await namedLayers(store);
  return unlinked.filter((id) => !named.has(id)).map((id) => join(shelfOf(store), id));
}

/** What a crash leaves of it is a leftover like that of a sandbox. */
export async function removeLayer(store: string, layer: string): Promise<void> {
  // The removal of its last claim must not be undone by a power cut.
  await flush(store);
  const trash = join(store, `.old-${randomUUID()}`);
  await rename(layer, trash).catch(ignoring('ENOENT'));
  await removeTree(trash);
}

export async function removeUnusedLayers(store: string): Promise<void> {
  for (const layer of await unusedLayers(store)) await removeLayer(store, layer);
}
