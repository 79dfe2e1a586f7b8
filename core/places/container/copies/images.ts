import { join } from 'node:path';
import { hasDied, thisPreparer } from '../../../sandbox/abandoned.ts';
import { readSnapshot } from '../../../supervisor/copies/records.ts';
import { attempt } from '../../../support/errors/result.ts';
import { cleanUp } from '../../../support/errors/warn.ts';
import type { EngineAddress, PruneEntry } from '../../../support/generated/types.ts';
import type { Box, Whereabouts } from '../box.ts';
import { ask, attemptOn } from '../engine/command.ts';
import { type Inspected, labelled } from '../engine/inspect.ts';
import { ensureIdentity, identityOf, label } from '../marks.ts';

/** A store of its own, for the records of snapshots and the sandboxes in which templates are prepared. */
export const copiesStore = (store: string): string => join(store, '.containers');

/** A tag keeps `image prune` away from it. */
const tagOf = (copy: string): string => `localhost/sandbay-copy:${copy}`;

/** Where a copy of these files will be, once it is committed under the name `copy`. */
export const copyOf = ({ engine, copies }: Whereabouts, copy: string): Whereabouts => ({
  engine,
  image: tagOf(copy),
  copies: [copy, ...copies],
});

/** An image hands its labels on, so the sandbox's are blanked: a container that someone runs from it is not ours. */
export async function commit(store: string, box: Box, copy: string, snapshot = ''): Promise<void> {
  const marks = {
    ...{ [label.store]: '', [label.id]: '', [label.nonce]: '' },
    ...{ [label.owner]: await ensureIdentity(store), [label.copy]: copy },
    ...{ [label.snapshot]: snapshot, [label.maker]: thisPreparer() },
  };
  const changes = Object.entries(marks).map(([name, value]) => `--change=LABEL ${name}=${value || 'none'}`);
  // It takes no signal: an engine that is cut off goes on, and its image would come after the clean-up.
  await ask(box.engine, 'commit the container', ['commit', '--pause=false', ...changes, box.id, tagOf(copy)]);
}

/** The store's images that no snapshot stands for, the newest first. One that someone has built on it has other tags. */
async function unnamed(store: string, engine: EngineAddress, signal?: AbortSignal): Promise<Inspected[]> {
  const identity = await identityOf(store);
  const images = identity === undefined ? [] : await labelled(engine, 'image', { [label.owner]: identity }, signal);
  const found: Inspected[] = [];
  for (const image of images) {
    const { [label.copy]: copy = '', [label.snapshot]: snapshot = '' } = image.labels;
    if (image.tags.join() !== tagOf(copy) || !/^[\w-]+$/.test(snapshot)) continue;
    const record = await attempt(() => readSnapshot(copiesStore(store), snapshot));
    if (record.isOk() && record.value?.container?.copies[0] !== copy) found.push(image);
  }
  return found.sort((one, other) => other.createdAt - one.createdAt);
}

/** Never by force: the engine keeps an image that a container or another image needs. */
async function remove(engine: EngineAddress, { id }: Inspected): Promise<boolean> {
  return (await attemptOn(engine, ['rmi', '--no-prune', id])).succeeded;
}

/** Removes the images that led to a sandbox or a snapshot which is gone, as far as nothing else needs them. */
export async function releaseCopies(store: string, where: Whereabouts | undefined): Promise<void> {
  if (!where?.copies.length) return;
  await cleanUp(`The image ${where.image}`, async () => {
    const images = await unnamed(store, where.engine);
    for (const copy of where.copies) {
      const image = images.find(({ labels }) => labels[label.copy] === copy);
      if (image && !(await remove(where.engine, image))) return;
    }
  });
}

/** An image has neither a snapshot nor a container for a moment after its commit. */
const handOverMs = 3_600_000;

/** Removes the images that killed callers have left. */
export async function clearImages(
  store: string,
  engine: EngineAddress,
  signal: AbortSignal | undefined,
): Promise<PruneEntry[]> {
  const entries: PruneEntry[] = [];
  for (const image of await unnamed(store, engine, signal)) {
    const isLeft = hasDied(image.labels[label.maker]) || image.createdAt < Date.now() - handOverMs;
    if (isLeft && (await remove(engine, image)))
      entries.push({ kind: 'leftover', name: image.tags.join(), outcome: 'removed' });
  }
  return entries;
}
