// What keeps a pod from starting. How often the cluster has tried is a measure that needs no common clock.
import type { ErrorCode } from '../../../../spec/errors.ts';
import { type Claim, type ClusterEvent, type ContainerStatus, type Pod, quote } from './objects.ts';

export interface Obstacle {
  /** The cluster's word for it, such as `Unschedulable`. */
  readonly reason: string;
  readonly lead: string;
  readonly said: string | undefined;
  /** Waiting is of no use. */
  readonly isFinal: boolean;
  /** Default: `Unavailable`. */
  readonly code?: ErrorCode;
  readonly remedy?: string;
  /** The option to change. */
  readonly field?: string;
}

const timeOf = (event: ClusterEvent): number => Date.parse(event.lastTimestamp ?? event.eventTime ?? '') || 0;

/** The newest first. An earlier pod of the same name has left its events too. */
export const eventsOf = ({ metadata }: Pod | Claim, all: readonly ClusterEvent[]): ClusterEvent[] =>
  all.filter(({ involvedObject }) => involvedObject.uid === metadata.uid).sort((a, b) => timeOf(b) - timeOf(a));

const named = (events: readonly ClusterEvent[], ...reasons: string[]): ClusterEvent[] =>
  events.filter(({ reason }) => reasons.includes(reason ?? ''));

const tries = (events: readonly ClusterEvent[]): number => events.reduce((sum, { count }) => sum + (count ?? 1), 0);

export function claimObstacle(claim: Claim, events: readonly ClusterEvent[]): Obstacle | undefined {
  const base = { lead: 'The claim has no volume', field: 'volume.storageClass' };
  if (claim.status?.phase === 'Lost') return { ...base, reason: 'Lost', said: 'its volume is gone', isFinal: true };
  if (claim.status?.phase === 'Bound') return undefined;
  const failures = named(events, 'ProvisioningFailed', 'FailedBinding');
  const [failure] = failures;
  if (failure) {
    const { reason = '', message: said } = failure;
    const remedy =
      '`kubectl get storageclass` lists what `volume.storageClass` can be. An ephemeral volume needs none.';
    if (/storageclass\S* "[^"]*" not found|no storage class is set/.test(said ?? ''))
      return { ...base, reason, said, isFinal: true, code: 'NotFound', remedy };
    return { ...base, reason, said, isFinal: tries(failures) >= 6 };
  }
  // It is asked for every 15 s, and a provisioner that has heard says `Provisioning`.
  const asked = named(events, 'ExternalProvisioning');
  const isFinal = tries(asked) > 8 && named(events, 'Provisioning').length === 0;
  return (
    asked[0] && {
      ...base,
      lead: 'The claim waits for its volume',
      reason: 'ExternalProvisioning',
      said: asked[0].message,
      isFinal,
    }
  );
}

export function schedulingObstacle(pod: Pod, events: readonly ClusterEvent[], isLate: boolean): Obstacle | undefined {
  const refused = pod.status?.conditions?.find(({ type, status }) => type === 'PodScheduled' && status === 'False');
  if (!refused) return undefined;
  const { reason = 'Unschedulable', message = '' } = refused;
  // The words of the Cluster Autoscaler and of Karpenter.
  const [promise] = named(events, 'TriggeredScaleUp', 'Nominated');
  if (promise) return { reason, lead: 'The pod waits for a new node', said: promise.message, isFinal: false };
  // Room is being made, a queue holds the pod, or its volume comes first.
  const isWaiting = pod.status?.nominatedNodeName || reason !== 'Unschedulable' || /unbound immediate/.test(message);
  const said = [message, named(events, 'NotTriggerScaleUp')[0]?.message].map(quote).filter(Boolean).join('. ');
  const remedy = 'Ask for less, or set `readyTimeoutMs` to wait for room.';
  return { reason, lead: 'No node takes the pod', said, isFinal: isLate && !isWaiting, ...(isLate && { remedy }) };
}

const offline = /no such host|connection refused|network is unreachable|x509: /;
const passing = /timeout|deadline|canceled|connection reset|EOF|too ?many ?requests|\b5\d\d [A-Z]/i;

function pullObstacle(image: string, reason: string, told: string, events: readonly ClusterEvent[]): Obstacle {
  const failures = named(events, 'Failed').filter(({ message }) => message?.startsWith('Failed to pull'));
  const said = reason === 'ImagePullBackOff' ? (failures[0]?.message ?? told) : told;
  const base = { reason, lead: `The cluster cannot pull ${quote(image)}`, said, field: 'image' };
  // The node throttles a burst of pods by itself. And a back-off alone says nothing, until its event has come.
  if (/QPS exceeded|^Back-off pulling image "[^"]*"$/.test(said)) return { ...base, isFinal: false };
  if (offline.test(said))
    return { ...base, isFinal: true, remedy: 'Check its name, and that nodes reach its registry.' };
  if (passing.test(said)) return { ...base, isFinal: tries(failures) >= 3 };
  const remedy = 'Check its name. A private image needs `imagePullSecrets` in `podTemplate`.';
  return { ...base, isFinal: true, code: 'NotFound', remedy };
}

export function containerObstacle(status: ContainerStatus, events: readonly ClusterEvent[]): Obstacle | undefined {
  const { reason = '', message: said = '' } = status.state?.waiting ?? {};
  const image = status.image ?? 'the image';
  if (/^(ErrImage(Never)?Pull|ImagePullBackOff)$/.test(reason)) return pullObstacle(image, reason, said, events);
  const wrong = { reason, said, isFinal: true, code: 'InvalidInput' } as const;
  if (reason === 'InvalidImageName') return { ...wrong, lead: 'That is not the name of an image', field: 'image' };
  if (said.includes('runAsNonRoot')) {
    const remedy = 'Give `user` a number, or 0 for root.';
    return { ...wrong, lead: 'The image’s own user cannot be used', field: 'user', remedy };
  }
  if (!/Err|BackOff/.test(reason)) return undefined;
  const lead = `The container ${quote(status.name)} cannot start`;
  return { reason, lead, said, code: 'Failed', isFinal: tries(named(events, 'Failed', 'BackOff')) >= 3 };
}

const noUserNamespaces = /not support user namespaces|spec\.hostUsers/;

/** A volume that another node still holds takes minutes to come over, so only what is missing for good is final. */
export function nodeObstacle(events: readonly ClusterEvent[]): Obstacle | undefined {
  const [pulling] = named(events, 'Pulling');
  if (pulling) return { reason: 'Pulling', lead: 'The node fetches the image', said: pulling.message, isFinal: false };
  const failures = named(events, 'FailedMount', 'FailedAttachVolume', 'FailedCreatePodSandBox', 'NetworkNotReady');
  const missing = failures.filter(({ message }) =>
    /(secret|configmap) "[^"]*" not found|no runtime for/.test(message ?? ''),
  );
  const unmapped = failures.find(({ message }) => noUserNamespaces.test(message ?? ''));
  if (unmapped) {
    const lead = 'The node cannot give the pod a user namespace';
    const remedy = '`isolate` needs one, which takes containerd 2 or CRI-O, Linux 6.3, and a volume that is not NFS.';
    const said = unmapped.message;
    return { reason: unmapped.reason ?? '', lead, said, remedy, isFinal: true, code: 'Unsupported', field: 'isolate' };
  }
  const [failure] = missing.length > 0 ? missing : failures;
  if (!failure) return undefined;
  const base = { reason: failure.reason ?? '', lead: 'The node cannot set the pod up', said: failure.message };
  return missing.length > 0 ? { ...base, isFinal: true, code: 'NotFound' } : { ...base, isFinal: false };
}
