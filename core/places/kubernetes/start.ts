import { destroyed } from '../../support/errors/endings.ts';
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
import { annotationsOf, directoryOf, hasLostFiles, holdingOf, isDeleted, isOver, isUp } from './record.ts';
import { deletePod } from './removal.ts';
import { whyEnded } from './trouble/ended.ts';
import { whyNotStarting } from './trouble/starting.ts';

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

/**
 * Gives the sandbox's running pod, and makes one if need be. All of its pods have one name, and the cluster frees that
 * only when the node has ended the last. So no two ever write to the claim.
 */
export async function startPod(venue: Venue, record: PodRecord, first: Sighting, signal: Signal): Promise<Pod> {
  const { cluster, options } = venue;
  const { readyTimeoutMs = 600_000, onWait } = options;
  const [{ id, nonce, prepared }, began] = [record.sandbox, performance.now()];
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
    // It would hold its share of a quota for ever.
    if (claim && prepared) await cleanUp(`The pod of sandbox "${id}"`, () => deletePod(cluster, pod));
    throw error;
  }

  for (let seen = first; ; seen = await cluster.look(nameOf(id), signal)) {
    checkAborted(signal);
    const holding = holdingOf(seen);
    if (holding?.nonce !== nonce || isDeleted(holding.anchor)) throw destroyed(id);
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
    // A rival may have made it first.
    pod ??= await cluster.create<Pod>('Pod', manifestOf(record, claim));
    if (!pod) continue;
    awaited = pod;
    const seconds = Math.min(
      10,
      3 + Math.floor((performance.now() - began) / 10_000),
      Math.ceil(readyTimeoutMs / 1000),
    );
    const latest = await cluster.watch(pod, seconds, signal, (now) => isUp(now) || isOver(now) || hasNewTrouble(now));
    if (latest !== 'gone' && isUp(latest)) return latest;
  }
}
