import { containerName } from '../manifests/names.ts';
import { type ContainerStatus, type Pod, quote } from './objects.ts';

export interface Ending {
  /** The cluster's word, such as `Evicted` or `OOMKilled`, or else `Deleted`. */
  readonly reason: string;
  /** A sentence that starts with "The pod". */
  readonly message: string;
}

const ending = (reason: string, what: string, said?: string, remedy = ''): Ending => ({
  reason: quote(reason),
  message: `The pod ${what}${quote(said) && `: ${quote(said)}`}.${remedy && ` ${remedy}`}`,
});

function exitOf({ name, image, state }: ContainerStatus): Ending | undefined {
  if (!state?.terminated) return undefined;
  const { reason = 'Error', message = '', exitCode } = state.terminated;
  if (reason === 'OOMKilled') return ending(reason, 'ran out of memory and was killed (OOMKilled)');
  if (name !== containerName) return ending(reason, `failed in its container ${quote(name)}`, message);
  if (/\/bin\/sh\b.*(not found|no such file)/i.test(message) && exitCode !== 0)
    return ending('NoShell', `cannot run ${quote(image)}, which has no /bin/sh`, message, 'Use an image with a shell.');
  if (exitCode === 0) return ending(reason, 'stopped, since it was idle');
  return ending(reason, `ended with code ${exitCode} (${quote(reason)})`, message);
}

/** Why a pod is gone, has ended or is about to. Nothing while it lives. */
export function whyEnded(pod: Pod | undefined): Ending | undefined {
  if (!pod) return ending('Deleted', 'was deleted');
  const { phase, reason, message, conditions, containerStatuses, initContainerStatuses } = pod.status ?? {};
  const hasEnded = phase === 'Failed' || phase === 'Succeeded';
  if (hasEnded && reason)
    return ending(reason, reason === 'Evicted' ? 'was evicted' : `ended (${quote(reason)})`, message);
  const main = containerStatuses?.find(({ name }) => name === containerName);
  const isGoing = pod.metadata.deletionTimestamp !== undefined;
  if (!hasEnded && !isGoing && !main?.state?.terminated) return undefined;

  // A drain or a preemption. Until the pod goes, either can still be called off.
  const disruption = conditions?.find(({ type, status }) => type === 'DisruptionTarget' && status === 'True');
  if (disruption) return ending('Evicted', `was evicted (${quote(disruption.reason)})`, disruption.message);
  if (isGoing && main?.state?.terminated?.reason !== 'OOMKilled') return ending('Deleted', 'was deleted');
  const failed = initContainerStatuses?.find(({ state }) => state?.terminated?.exitCode);
  return (main && exitOf(main)) ?? (failed && exitOf(failed)) ?? ending('Error', 'ended', message);
}
