import { randomUUID } from 'node:crypto';
import { thisPreparer } from '../../sandbox/abandoned.ts';
import { renewalMs } from '../../sandbox/prune/use.ts';
import { recordFormat } from '../../supervisor/store/record.ts';
import { overtimeMs } from '../../support/async/overtime.ts';
import { attempt, unlessAborted } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import { cleanUp, warn } from '../../support/errors/warn.ts';
import type { KubernetesOptions, PodRecord } from '../../support/generated/types.ts';
import type { Settings } from '../../support/seam/driver.ts';
import type { Cluster } from './cluster/cluster.ts';
import type { Signal } from './cluster/kubectl.ts';
import type { Claim, Pod } from './cluster/objects.ts';
import { claimManifest } from './manifests/claim.ts';
import { nameOf } from './manifests/names.ts';
import { PodPlacement } from './placement.ts';
import { annotationsOf, type Holding, holdingOf, holdingWith, isDeleted, providerName } from './record.ts';
import { removeAll } from './removal.ts';
import { manifestOf, overdue, taken } from './start.ts';

/** It counts as unprepared until its first use, so `prune` and the next `create` clear what a killed caller leaves. */
function newRecord(id: string, settings: Settings, options: KubernetesOptions): PodRecord {
  const { image, volume, user, runtimeClassName, podTemplate, isolate } = options;
  if (image === undefined) {
    const message = 'A new pod needs an image. Give `kubernetes` the option `image`, such as "node:24".';
    throw new SandboxError('InvalidInput', message, { details: { field: 'image' } });
  }
  if (volume?.ephemeral && settings.idleStopMs !== undefined) {
    const message = '`idleStopMs` ends the pod, and an ephemeral volume would go with it. Leave one of the two out.';
    throw new SandboxError('Unsupported', message, { details: { field: 'idleStopMs' } });
  }
  const birth = { id, provider: providerName(options), nonce: randomUUID(), createdAt: new Date().toISOString() };
  const sandbox = { format: recordFormat, ...birth, ...settings, prepared: false, preparer: thisPreparer() } as const;
  return { format: 1, sandbox, image, pod: { volume, user, runtimeClassName, podTemplate, isolate } };
}

/** The API server gives a name to one caller only. */
async function takeId(cluster: Cluster, record: PodRecord, signal: Signal): Promise<Holding> {
  const { sandbox, pod } = record;
  const make = async (): Promise<Holding | undefined> => {
    if (!pod.volume?.ephemeral) {
      const manifest = claimManifest({ ...sandbox, annotations: annotationsOf(record) }, pod.volume);
      return holdingOf({ claim: await cluster.create<Claim>('PersistentVolumeClaim', manifest) });
    }
    // A stopped sandbox holds the id with its claim alone.
    if ((await cluster.look(nameOf(sandbox.id), signal)).claim) return undefined;
    return holdingOf({ pod: await cluster.create<Pod>('Pod', manifestOf(record)) });
  };
  for (;;) {
    checkAborted(signal);
    const made = await make();
    if (made) return made;
    const seen = await cluster.look(nameOf(sandbox.id), signal);
    const [own, holder] = [holdingWith(sandbox.nonce, seen), holdingOf(seen)];
    if (own) return own;
    if (holder && isDeleted(holder.anchor)) await removeAll(cluster, holder);
    else if (seen.claim || seen.pod) throw taken(sandbox.id);
  }
}

export async function createPod(
  options: KubernetesOptions,
  reach: (signal: Signal) => Promise<Cluster>,
  id: string,
  settings: Settings,
  signal: Signal,
): Promise<PodPlacement> {
  const record = newRecord(id, settings, options);
  // Bad options are refused before anything is made.
  manifestOf(record);
  const cluster = await reach(signal);
  let renewal: NodeJS.Timeout | undefined;
  try {
    const placement = new PodPlacement({ cluster, options }, await takeId(cluster, record, signal));
    renewal = setInterval(() => void placement.noteUse(), renewalMs).unref();
    await placement.furnish(settings, signal);
    return placement;
  } catch (error) {
    const undone = cleanUp(`Sandbox "${id}"`, async () => {
      // A request may have made the claim though its answer was lost. A cluster that never answered has nothing.
      const seen = await cluster.look(nameOf(id)).catch((failure) => (renewal ? Promise.reject(failure) : {}));
      const holding = holdingWith(record.sandbox.nonce, seen);
      if (holding) await removeAll(cluster, holding);
    });
    const isOverdue = SandboxError.isInstance(error) && error.details.reason === overdue;
    const waited = await unlessAborted(
      attempt(() => undone),
      isOverdue ? AbortSignal.timeout(overtimeMs) : undefined,
    );
    const pending = `Sandbox "${id}" is still being removed. If this process exits first, destroy it.`;
    if (waited.isErr()) warn(pending, 'SANDBAY_CLEANUP_PENDING');
    throw error;
  } finally {
    clearInterval(renewal);
  }
}
