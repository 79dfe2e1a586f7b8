import { randomUUID } from 'node:crypto';
import { rename } from 'node:fs/promises';
import { limits } from '../../../spec/limits.ts';
import { attempt } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { SandboxRecord, Snapshot } from '../../support/generated/types.ts';
import type { SnapshotStore } from '../../support/seam/driver.ts';
import type { JailOptions } from '../confine/options.ts';
import { copyStored } from '../layers/copy.ts';
import { type DirectoryKind, newRecord, storeOf } from '../store/driver.ts';
import type { DirectoryPlacement } from '../store/placement.ts';
import { requireFree } from '../store/store.ts';
import { evictTemplates } from './eviction.ts';
import { lockNames, withLock } from './locks.ts';
import { describeSnapshot, listSnapshots, markUsed, readSnapshot, snapshotDirectory } from './records.ts';
import { createCopy, type Site, withStaging } from './staging.ts';
import { prepareOnce, templateId } from './templates.ts';

const missing = (store: string, id: string): SandboxError =>
  new SandboxError('NotFound', `There is no snapshot "${id}" in ${store}. List them to see those that there are.`);

/** Gives `undefined` where there is no such snapshot. */
async function startFrom(
  site: Site,
  id: string,
  record: SandboxRecord,
  signal: AbortSignal | undefined,
): Promise<DirectoryPlacement | undefined> {
  const { store } = site;
  return withLock(store, id, 'shared', signal, async () => {
    const snapshot = await readSnapshot(store, id);
    if (!snapshot) return undefined;
    await markUsed(store, id);
    return createCopy(site, { ...record, aliases: snapshot.aliases }, signal, (staging) =>
      copyStored(
        { directory: snapshotDirectory(store, id), storage: snapshot.storage },
        { directory: staging, storage: record.storage },
        signal,
      ),
    );
  });
}

const list = async (store: string): Promise<Snapshot[]> =>
  (await listSnapshots(store)).sort((one, other) => (one.id < other.id ? -1 : 1));

async function prune(site: Site, unusedForMs: number, signal: AbortSignal | undefined): Promise<Snapshot[]> {
  const { store } = site;
  const latest = Date.now() - unusedForMs;
  const isDue = ({ usedAt }: Snapshot): boolean =>
    usedAt !== undefined && (unusedForMs === 0 || Date.parse(usedAt) <= latest);
  const due = (await list(store)).filter(isDue).map(({ id }) => id);
  const removed: Snapshot[] = [];
  // Taking a lock that nobody holds clears what its last holder left.
  for (const name of new Set([...due, ...(await lockNames(store))])) {
    await withStaging(site, name, 'ifFree', signal, async (trash) => {
      const snapshot = due.includes(name) ? await describeSnapshot(store, name) : undefined;
      if (!snapshot || !isDue(snapshot)) return;
      await rename(snapshotDirectory(store, name), trash);
      removed.push(snapshot);
    });
  }
  return removed;
}

export function snapshotStore(kind: DirectoryKind, options: JailOptions): SnapshotStore<DirectoryPlacement> {
  const store = storeOf(options);
  const site = { store, launcher: kind };

  const fromTemplate: SnapshotStore<DirectoryPlacement>['fromTemplate'] = ({ id, settings, signal }, asked, prepare) =>
    attempt(async () => {
      const passed = [...(options.passEnv ?? [])].sort().map((name) => [name, options.passed[name]]);
      const template = { ...asked, given: JSON.stringify([asked.given, passed]) };
      await requireFree(store, id);
      const record = await newRecord(kind, store, id, undefined, settings);
      const snapshot = templateId(template, record);
      // It goes round again only if the template is pruned in the moment after it was prepared.
      for (;;) {
        const placement = await startFrom(site, snapshot, record, signal);
        if (placement) return placement;
        const preparing = { ...record, id: snapshot, nonce: randomUUID(), prepared: false };
        await prepareOnce(site, preparing, template, signal, prepare);
        // An old template that cannot be removed is no reason to refuse this sandbox.
        await attempt(() => evictTemplates(site, options.maxTemplateBytes ?? limits.templateBytes, snapshot));
      }
    }, `create a sandbox in ${store}`);

  return {
    ...(options.root === undefined && { fromTemplate }),

    restore: ({ id, settings, signal }, snapshot) =>
      attempt(async () => {
        if (options.root !== undefined) {
          const message = `A snapshot would replace the files in ${options.root}, which are yours. Leave out \`root\` or \`snapshot\`.`;
          throw new SandboxError('Unsupported', message, { details: { capability: 'snapshots' } });
        }
        await requireFree(store, id);
        const record = await newRecord(kind, store, id, undefined, settings);
        const placement = (await readSnapshot(store, snapshot)) && (await startFrom(site, snapshot, record, signal));
        if (placement) return placement;
        throw missing(store, snapshot);
      }, `create a sandbox in ${store}`),

    listSnapshots: () => attempt(() => list(store), `list the snapshots in ${store}`),

    removeSnapshot: ({ id, signal }) =>
      attempt(async () => {
        await withStaging(site, id, 'exclusive', signal, async (trash) => {
          if (!(await describeSnapshot(store, id))) throw missing(store, id);
          await rename(snapshotDirectory(store, id), trash);
        });
      }, `remove snapshot "${id}"`),

    pruneSnapshots: ({ unusedForMs, signal }) =>
      attempt(() => prune(site, unusedForMs, signal), `prune the snapshots in ${store}`),
  };
}
