// A sandbox's record is an annotation, which nothing in its pod can change. It is on the object that holds the files.
import { posix } from 'node:path';
import { hasDied, silenceMs } from '../../sandbox/abandoned.ts';
import { jailedName, summaryOf } from '../../supervisor/store/record.ts';
import { messageOf } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { podRecord } from '../../support/generated/checks.ts';
import type { KubernetesOptions, PodRecord, SandboxSummary } from '../../support/generated/types.ts';
import { checked } from '../../support/validation/explain.ts';
import type { Pod, Sighting, Stored } from './cluster/objects.ts';
import { containerName, nameOf, nonceLabel, volumePath } from './manifests/names.ts';

const recordAnnotation = 'sandbay/record';

/** It outlasts damage to the record, so that the sandbox can still be listed and destroyed. */
const idAnnotation = 'sandbay/id';

export const providerName = ({ isolate }: Pick<KubernetesOptions, 'isolate'>): string =>
  isolate ? jailedName('kubernetes') : 'kubernetes';

export const store = posix.join(volumePath, 'sandboxes');

export const directoryOf = (id: string): string => posix.join(store, id);

export const rootOf = (id: string): string => posix.join(directoryOf(id), 'workspace');

export const annotationsOf = (record: PodRecord): Record<string, string> => ({
  [idAnnotation]: record.sandbox.id,
  [recordAnnotation]: JSON.stringify(record),
});

/** The objects that are proved to be one sandbox's. */
export interface Holding extends Sighting {
  readonly id: string;
  readonly nonce: string;
  /** The claim, or the pod of an ephemeral volume. Its deletion is the sandbox's end. */
  readonly anchor: Stored;
}

export const isDeleted = ({ metadata }: Stored): boolean => metadata.deletionTimestamp !== undefined;

function anchoredAt(anchor: Stored | undefined): Pick<Holding, 'id' | 'nonce' | 'anchor'> | undefined {
  const [id, nonce] = [anchor?.metadata.annotations?.[idAnnotation], anchor?.metadata.labels?.[nonceLabel]];
  if (!anchor || id === undefined || nonce === undefined || anchor.metadata.name !== nameOf(id)) return undefined;
  return { id, nonce, anchor };
}

/** Leaves out what only has the name: someone else's object, or the pod of an earlier sandbox with the id. */
export function holdingOf({ claim, pod }: Sighting): Holding | undefined {
  const [ephemeral, lasting] = [anchoredAt(pod), anchoredAt(claim)];
  // The claim beside such a pod is of a `create` that is about to fail, or was killed.
  if (ephemeral && ephemeral.nonce !== lasting?.nonce) return { ...ephemeral, pod };
  return lasting && { ...lasting, claim, pod: pod?.metadata.labels?.[nonceLabel] === lasting.nonce ? pod : undefined };
}

/** The objects of one sandbox, even where another has the id. */
export const holdingWith = (nonce: string | undefined, seen: Sighting): Holding | undefined =>
  [seen, { claim: seen.claim }].map(holdingOf).find((holding) => holding?.nonce === nonce);

export function recordOf({ id, nonce, anchor }: Holding): PodRecord {
  const where = `The annotation ${recordAnnotation} of ${anchor.kind} ${anchor.metadata.name}`;
  try {
    const parsed = JSON.parse(anchor.metadata.annotations?.[recordAnnotation] ?? '');
    if (parsed?.format > 1)
      throw new SandboxError(
        'Unsupported',
        `${where} has format ${parsed.format}, from a newer Sandbay. Upgrade to open it.`,
      );
    const record = checked(podRecord, parsed, 'its content');
    if (record.sandbox.id === id && record.sandbox.nonce === nonce) return record;
    throw new Error('it is another sandbox’s');
  } catch (cause) {
    if (SandboxError.isInstance(cause)) throw cause;
    const message = `${where} is damaged: ${messageOf(cause)}. Mend it, or destroy sandbox "${id}".`;
    throw new SandboxError('Failed', message, { cause });
  }
}

const stateOf = (pod: Pod | undefined) =>
  pod?.status?.containerStatuses?.find(({ name }) => name === containerName)?.state;

type RunningPod = Pod & { readonly status: { readonly phase: 'Running' } };

export const isUp = (pod: Pod | undefined): pod is RunningPod =>
  pod?.status?.phase === 'Running' && !isDeleted(pod) && stateOf(pod)?.running !== undefined;

/** It will never run again. A template's other containers can keep its phase at `Running`. */
export const isOver = (pod: Pod): boolean =>
  isDeleted(pod) || ['Succeeded', 'Failed'].includes(pod.status?.phase ?? '') || stateOf(pod)?.terminated !== undefined;

/**
 * Files count as work from `createdAt` on, by their node's clock. So a caller's clock that is ahead of that would
 * hide the first of them from a removal's check. The node gives whole seconds.
 */
export function birthOf({ sandbox: { createdAt } }: PodRecord, first: Pod): string {
  const started = Date.parse(stateOf(first)?.running?.startedAt ?? '');
  return started + 1000 < Date.parse(createdAt) ? new Date(started).toISOString() : createdAt;
}

/** Processes go on with no caller to note it. Their pod says until when as it ends, unless it was cut short. */
export function lastUseOf({ sandbox, usedAt = sandbox.createdAt }: PodRecord, pod: Pod | undefined): number {
  const { finishedAt = '', message = '' } = (sandbox.prepared && stateOf(pod)?.terminated) || {};
  const [, said = 'Infinity'] = /^last used at (\d{1,12})$/m.exec(message) ?? [];
  return Math.max(Date.parse(usedAt) || 0, Math.min(Number(said) * 1000, Date.parse(finishedAt) || 0, Date.now()));
}

/** A caller on another machine shows that it is still at it by its notes of use. */
export const isBeingPrepared = (record: PodRecord): boolean =>
  !record.sandbox.prepared &&
  !hasDied(record.sandbox.preparer) &&
  Date.now() - lastUseOf(record, undefined) <= silenceMs;

/** The files of an ephemeral volume have gone with its pod. */
export const hasLostFiles = ({ claim, pod }: Holding): boolean => !claim && pod !== undefined && isOver(pod);

export function summarize(holding: Holding, record: PodRecord): SandboxSummary {
  const { id, pod } = holding;
  const summary = summaryOf(record.sandbox, rootOf(id), isUp(pod) && !record.stopped, lastUseOf(record, pod));
  return hasLostFiles(holding) && record.sandbox.prepared ? { ...summary, status: 'unreadable' } : summary;
}
