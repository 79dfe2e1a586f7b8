import { clearLeftovers } from '../../supervisor/store/leftovers.ts';
import { attempt } from '../../support/errors/result.ts';
import type { PruneEntry } from '../../support/generated/types.ts';
import { Box } from './box.ts';
import { type Census, type Stray, takeCensus } from './census.ts';
import { clearImages, copiesStore } from './copies/images.ts';
import { clearIfAbandoned, templateYard } from './copies/templates.ts';
import { ContainerPlacement, type Yard } from './placement.ts';

const nameOf = ({ container }: Stray): string => `container ${container.id.slice(0, 12)}`;

const entryFor = (name: string, remove: () => Promise<unknown>): Promise<PruneEntry[]> =>
  attempt(remove).match(
    (removed): PruneEntry[] => (removed === false ? [] : [{ kind: 'leftover', name, outcome: 'removed' }]),
    ({ message }): PruneEntry[] => [{ kind: 'leftover', name, outcome: 'failed', detail: message }],
  );

const removeStray = (stray: Stray): Promise<PruneEntry[]> =>
  entryFor(nameOf(stray), () => new Box(stray.record.container.engine, stray.container.id).remove());

/** Clears what killed callers left of templates, snapshots and forks. None of it holds anyone's work. */
export async function clearCopies(yard: Yard, signal: AbortSignal | undefined, taken?: Census): Promise<PruneEntry[]> {
  const apart = templateYard(yard);
  const [own, templates] = [taken ?? (await takeCensus(yard, signal)), await takeCensus(apart, signal)];
  const entries: PruneEntry[] = [];
  for (const stored of templates.sandboxes)
    entries.push(...(await entryFor(stored.directory, () => clearIfAbandoned(new ContainerPlacement(stored, apart)))));
  for (const stray of templates.strays) entries.push(...(await removeStray(stray)));
  for (const { engine } of new Map([...own.engines, ...templates.engines]).values())
    entries.push(...(await clearImages(yard.store, engine, signal)));
  return entries;
}

export async function clearContainerLeftovers(
  yard: Yard,
  ageMs: number,
  signal: AbortSignal | undefined,
): Promise<PruneEntry[]> {
  const census = await takeCensus(yard, signal);
  const { strays, sandboxes } = census;
  const entries: PruneEntry[] = [];
  for (const stray of strays) {
    if (stray.doomed) entries.push(...(await removeStray(stray)));
    // Any other is listed as a sandbox.
    else if (sandboxes.some(({ record }) => record.id === stray.record.id)) {
      const detail = `It has lost its record, and another sandbox has its id, "${stray.record.id}". Copy its files out, and remove it with the engine.`;
      entries.push({ kind: 'leftover', name: nameOf(stray), outcome: 'unknown', detail });
    }
  }
  entries.push(...(await clearCopies(yard, signal, census)));
  for (const store of [yard.store, copiesStore(yard.store)]) entries.push(...(await clearLeftovers(store, ageMs)));
  return entries;
}
