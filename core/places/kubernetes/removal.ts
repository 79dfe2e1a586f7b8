import { attempt } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { PruneEntry } from '../../support/generated/types.ts';
import type { Cluster } from './cluster/cluster.ts';
import type { Signal } from './cluster/kubectl.ts';
import type { Pod, Stored } from './cluster/objects.ts';
import { selectorFor } from './manifests/names.ts';
import { type Holding, holdingOf, holdingWith, isDeleted, isUp } from './record.ts';

const patienceMs = 120_000;

function stuck({ kind, metadata: { name, finalizers = [] } }: Stored): SandboxError {
  const cause = finalizers.length > 0 ? `It waits for ${finalizers.join(', ')}.` : 'Its node may be out of reach.';
  const message = `${kind} ${name} is still there ${patienceMs / 1000} s after its deletion. ${cause} See \`kubectl describe ${kind.toLowerCase()} ${name}\`.`;
  return new SandboxError('Unavailable', message);
}

/** Never by force, which would free a pod's name while it may still write to its volume. */
export async function deletePod(cluster: Cluster, pod: Pod, signal?: Signal): Promise<void> {
  if (!isDeleted(pod) && !(await cluster.delete(pod))) return;
  const deadline = performance.now() + patienceMs;
  for (let latest = pod; (await cluster.watch(latest, 5, signal)) !== 'gone'; ) {
    const now = (await cluster.look(pod.metadata.name, signal)).pod;
    if (now?.metadata.uid !== pod.metadata.uid) return;
    if (performance.now() > deadline) throw stuck(now);
    latest = now;
  }
}

/** Deletes a pod that did not start, unless it has since. Another caller may be at work in it by then. */
export async function withdrawPod(cluster: Cluster, pod: Pod): Promise<void> {
  const { name, uid } = pod.metadata;
  for (let now: Pod | undefined = pod; now?.metadata.uid === uid && !isUp(now); now = (await cluster.look(name)).pod)
    if (await cluster.delete(now, { unchanged: true })) return deletePod(cluster, now);
}

/**
 * The claim's deletion comes first and is the sandbox's end, so that no caller starts another pod. The cluster keeps
 * the claim for as long as a pod has it. `lastRites` runs in between.
 */
export async function removeAll(cluster: Cluster, holding: Holding, lastRites?: () => Promise<void>): Promise<void> {
  const { anchor, claim, nonce } = holding;
  if (claim && !isDeleted(claim)) await cluster.delete(claim);
  await lastRites?.();
  const deadline = performance.now() + patienceMs;
  for (let left: Holding | undefined = holding; left; ) {
    if (performance.now() > deadline) throw stuck(left.pod ?? left.anchor);
    if (left.pod && !isDeleted(left.pod)) await cluster.delete(left.pod);
    if ((await cluster.watch(left.anchor, 5, undefined)) === 'gone') return;
    left = holdingWith(nonce, await cluster.look(anchor.metadata.name));
  }
}

/** Finishes the removals of callers that were killed. */
export async function clearLeftovers(cluster: Cluster, ageMs: number, signal: Signal): Promise<PruneEntry[]> {
  const entries: PruneEntry[] = [];
  for (const holding of (await cluster.list(selectorFor(), signal)).map(holdingOf)) {
    if (!holding || !(Date.now() - Date.parse(holding.anchor.metadata.deletionTimestamp ?? '') >= ageMs)) continue;
    checkAborted(signal);
    const leftover = { kind: 'leftover', name: holding.anchor.metadata.name } as const;
    const removed = await attempt(() => removeAll(cluster, holding));
    entries.push(
      removed.isOk()
        ? { ...leftover, outcome: 'removed' }
        : { ...leftover, outcome: 'failed', detail: removed.error.message },
    );
  }
  return entries;
}
