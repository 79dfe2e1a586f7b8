import { describeSnapshot, listSnapshots, markUsed, readSnapshot } from '../../../supervisor/copies/records.ts';
import { requireFree } from '../../../supervisor/store/store.ts';
import { ignoring } from '../../../support/errors/convert.ts';
import { attempt } from '../../../support/errors/result.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Snapshot } from '../../../support/generated/types.ts';
import type { SnapshotStore, Wanted } from '../../../support/seam/driver.ts';
import { createContainer, newRecord } from '../create.ts';
import { clearCopies } from '../leftovers.ts';
import type { ContainerPlacement, Yard } from '../placement.ts';
import { copiesStore } from './images.ts';
import { removeSnapshot } from './records.ts';
import { baseImage, prepareOnce, templateId } from './templates.ts';

/** Snapshots and templates are images of the engine, each with a record here that says when it was last used. */
export function snapshotStore(yard: Yard): SnapshotStore<ContainerPlacement> {
  const { store } = yard;
  const records = copiesStore(store);

  const missing = (id: string): SandboxError =>
    new SandboxError('NotFound', `There is no snapshot "${id}" in ${store}. List them to see those that there are.`);

  const list = async (): Promise<Snapshot[]> =>
    (await listSnapshots(records)).sort((one, other) => (one.id < other.id ? -1 : 1));

  /** Gives `undefined` where there is no such snapshot. One whose image the user has removed is forgotten. */
  async function startFrom(
    snapshot: string,
    { id, settings, signal }: Wanted,
  ): Promise<ContainerPlacement | undefined> {
    const container = (await readSnapshot(records, snapshot))?.container;
    if (!container) return undefined;
    await markUsed(records, snapshot).catch(ignoring('ENOENT'));
    const gone = missing(snapshot);
    const whenMissing = (): Promise<void> => removeSnapshot(store, snapshot).then(() => Promise.reject(gone));
    return createContainer(yard, newRecord(id, settings, container), { signal, whenMissing }).catch((error) =>
      error === gone ? undefined : Promise.reject(error),
    );
  }

  return {
    fromTemplate: (wanted, template, prepare) =>
      attempt(async () => {
        await requireFree(store, wanted.id);
        const base = await baseImage(yard, wanted);
        const id = templateId(yard, base, template);
        for (;;) {
          const placement = await startFrom(id, wanted);
          if (placement) return placement;
          await prepareOnce(yard, base, { ...wanted, id }, template.name, prepare);
        }
      }, `create a sandbox in ${store}`),

    restore: (wanted, snapshot) =>
      attempt(
        async () => (await startFrom(snapshot, wanted)) ?? Promise.reject(missing(snapshot)),
        `create a sandbox in ${store}`,
      ),

    listSnapshots: () => attempt(list, `list the snapshots in ${store}`),

    removeSnapshot: ({ id }) =>
      attempt(async () => {
        if (!(await describeSnapshot(records, id))) throw missing(id);
        await removeSnapshot(store, id);
      }, `remove snapshot "${id}"`),

    pruneSnapshots: ({ unusedForMs, signal }) =>
      attempt(async () => {
        const latest = Date.now() - unusedForMs;
        const due = (await list()).filter(
          ({ usedAt }) => usedAt && (unusedForMs === 0 || Date.parse(usedAt) <= latest),
        );
        for (const { id } of due) await removeSnapshot(store, id);
        await clearCopies(yard, signal);
        return due;
      }, `prune the snapshots in ${store}`),
  };
}
