import { overtimeMs } from '../../support/async/overtime.ts';
import { anySignal } from '../../support/async/signals.ts';
import { destroyed } from '../../support/errors/endings.ts';
import { attempt, unlessAborted } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import { cleanUp } from '../../support/errors/warn.ts';
import type { KubernetesOptions, PodRecord } from '../../support/generated/types.ts';
import { type Cluster, pause } from './cluster/cluster.ts';
import type { Signal } from './cluster/kubectl.ts';
import type { Claim, Pod, Sighting } from './cluster/objects.ts';
import { keeperCommand } from './inside/keeper.ts';
import type { Fields } from './manifests/merge.ts';
import { nameOf } from './manifests/names.ts';
import { podManifest } from './manifests/pod.ts';
import { annotationsOf, directoryOf, hasLostFiles, holdingWith, isDeleted, isOver, isUp } from './record.ts';
import { deletePod, withdrawPod } from './removal.ts';
import { whyEnded } from './trouble/ended.ts';
import { defaultTimeoutMs, whyNotStarting } from './trouble/starting.ts';

/** What the calls of one provider share. */
export interface Venue {
  readonly cluster: Cluster;
  readonly options: KubernetesOptions;
}

export function manifestOf(record: PodRecord, claim?: Claim): Fields {
  const { id, nonce, labels, limits, idleStopMs } = record.sandbox;
  const ephemeral = record.pod.volume?.ephemeral === true;
  const command = keeperCommand({ directory: directoryOf(id), idleStopMs, ephemeral });
  const holds = ephemeral ? { annotations: annotationsOf(record) } : { claim: claim?.metadata };
  return podManifest({ id, nonce, labels, limits, image: record.image, command, ...holds }, record.pod);
}

export const taken = (id: string): SandboxError =>
  new SandboxError(
    'AlreadyExists',
    `The namespace already has a pod or claim named ${nameOf(id)}, for the id "${id}". Resume that sandbox, or choose another id.`,
  );

const filesLost = (id: string, pod: Pod | undefined): SandboxError =>
  new SandboxError(
    'NotFound',
    `${whyEnded(pod)?.message} Sandbox "${id}" had an ephemeral volume, so its files are gone. Destroy it.`,
  );

const troubleOf = ({ status }: Pod): string | undefined =>
  status?.containerStatuses?.map(({ state }) => state?.waiting).find((waiting) => waiting?.message)?.reason;

interface Wait {
  readonly signal: AbortSignal;
  /** Gets a pod that is to be withdrawn if the wait fails. */
  own(pod: Pod): void;
}

async function awaitPod(venue: Venue, record: PodRecord, first: Sighting, { signal, own }: Wait): Promise<Pod> {
  const { cluster, options } = venue;
  const { readyTimeoutMs = defaultTimeoutMs, onWait } = options;
  const [{ id, nonce }, began] = [record.sandbox, performance.now()];
  /** The last pod that was seen before it ran. */
  let awaited: Pod | undefined;
  let told: string | undefined;

  const hasNewTrouble = (pod: Pod): boolean => awaited !== undefined && troubleOf(pod) !== troubleOf(awaited);

  async function explain(pod: Pod, claim: Claim | undefined): Promise<void> {
    const events = await cluster.events(nameOf(id), signal);
    const { reason, error } = whyNotStarting({ pod, claim, events }, performance.now() - began, options.readyTimeoutMs);
    if (!error && reason !== told) onWait?.({ id, reason });
    told = reason;
    if (!error) return;
    own(pod);
    throw error;
  }

  for (let seen = first; ; seen = await cluster.look(nameOf(id), signal)) {
    checkAborted(signal);
    const holding = holdingWith(nonce, seen);
    if (!holding || isDeleted(holding.anchor)) throw destroyed(id);
    let { claim, pod } = holding;
    if (isUp(pod)) return pod;
    if (pod && isOver(pod)) {
      if (pod.metadata.uid === awaited?.metadata.uid && !isDeleted(pod)) await explain(pod, claim);
      if (hasLostFiles(holding)) throw filesLost(id, pod);
      await deletePod(cluster, pod, signal);
      pod = undefined;
    } else if (!pod && seen.pod) {
      // The cluster collects that of an earlier sandbox with the id.
      const isOrphan = seen.pod.metadata.ownerReferences?.some(({ name }) => name === nameOf(id));
      if (!isOrphan || performance.now() - began > readyTimeoutMs) throw taken(id);
      await pause(500, signal);
      continue;
    }
    if (pod && awaited) await explain(pod, claim);
    else if (performance.now() - began > readyTimeoutMs && awaited) await explain(awaited, claim);
    checkAborted(signal);
    if (!pod) {
      pod = await cluster.create<Pod>('Pod', manifestOf(record, claim));
      // A rival may have made it first.
      if (!pod) continue;
      own(pod);
    }
    awaited = pod;
    const waitedMs = performance.now() - began;
    const secondsLeft = Math.max(1, Math.ceil((readyTimeoutMs - waitedMs) / 1000));
    const seconds = Math.min(10, 3 + Math.floor(waitedMs / 10_000), secondsLeft);
    const latest = await cluster.watch(pod, seconds, signal, (now) => isUp(now) || isOver(now) || hasNewTrouble(now));
    if (latest !== 'gone' && isUp(latest)) return latest;
  }
}

/** The `details.reason` of a wait that the cluster has held up past its limit. */
export const overdue = 'Overdue';

/**
 * Gives the sandbox's running pod, and makes one if need be. All of its pods have one name, and the cluster frees that
 * only when the node has ended the last. A deletion by force frees it sooner, for which keeper.sh locks the volume.
 */
export async function startPod(venue: Venue, record: PodRecord, first: Sighting, signal: Signal): Promise<Pod> {
  const { readyTimeoutMs = defaultTimeoutMs } = venue.options;
  const { id, prepared } = record.sandbox;
  // The cluster gets some time to say why, and no more if it hangs.
  const late = AbortSignal.timeout(Math.min(readyTimeoutMs + 2 * overtimeMs, 2 ** 31 - 1));
  let owned: Pod | undefined;
  let failure: SandboxError | undefined;
  const wait: Wait = { signal: anySignal(signal, late), own: (pod) => (owned = pod) };
  const waited = attempt(() => awaitPod(venue, record, first, wait)).mapErr(async (error) => {
    if (!late.aborted) failure = error;
    const pod = prepared && !record.pod.volume?.ephemeral && owned;
    // It would hold its share of a quota for ever. A `create` that fails removes everything.
    if (pod) await cleanUp(`The pod of sandbox "${id}"`, () => withdrawPod(venue.cluster, pod));
    return error;
  });
  const started = await unlessAborted(waited, late);
  if (started.isOk()) return started.value;
  const message = `The pod did not start within ${readyTimeoutMs} ms (\`readyTimeoutMs\`). The cluster does not answer, or has not ended the last pod. See \`kubectl describe pod ${nameOf(id)}\`.`;
  throw failure ?? new SandboxError('Unavailable', message, { details: { reason: overdue } });
}
