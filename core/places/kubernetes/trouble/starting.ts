import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { whyEnded } from './ended.ts';
import { type Claim, type ClusterEvent, type Pod, quote } from './objects.ts';
import {
  claimObstacle,
  containerObstacle,
  eventsOf,
  nodeObstacle,
  type Obstacle,
  schedulingObstacle,
} from './obstacles.ts';

export interface Sight {
  readonly pod: Pod | undefined;
  readonly claim?: Claim | undefined;
  /** Those of both. */
  readonly events: readonly ClusterEvent[];
}

export interface Delay {
  /** What the pod waits for, as a sentence. */
  readonly reason: string;
  /** Present once waiting is of no more use. */
  readonly error?: SandboxError;
}

export const defaultTimeoutMs = 600_000;

/** Autoscalers look for such pods every 10 s, and say so when they add a node. */
const autoscalerAnswersMs = 45_000;

const unexplained: Obstacle = { reason: 'Pending', lead: 'The pod is starting', said: undefined, isFinal: false };

function obstacleOf(pod: Pod, { claim, events }: Sight, isLate: boolean): Obstacle {
  const own = eventsOf(pod, events);
  const { initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  const obstacles = [
    claim && claimObstacle(claim, eventsOf(claim, events)),
    schedulingObstacle(pod, own, isLate),
    ...[...initContainerStatuses, ...containerStatuses].map((status) => containerObstacle(status, own)),
    nodeObstacle(own),
  ].filter((obstacle) => obstacle !== undefined);
  return obstacles.find(({ isFinal }) => isFinal) ?? obstacles[0] ?? unexplained;
}

/** For a pod that does not run yet. Whoever sets `readyTimeoutMs` is willing to wait that long for room on a node. */
export function whyNotStarting(sight: Sight, waitedMs: number, readyTimeoutMs: number | undefined): Delay {
  const { pod } = sight;
  const ending = whyEnded(pod);
  if (ending) {
    const code = ending.reason === 'NoShell' ? 'Unsupported' : /Error$/.test(ending.reason) ? 'Failed' : 'Unavailable';
    const error = new SandboxError(code, ending.message, { details: { reason: ending.reason } });
    return { reason: ending.message, error };
  }
  const isLate = readyTimeoutMs === undefined && waitedMs >= autoscalerAnswersMs;
  const { lead, said, isFinal, code, remedy, field, ...obstacle } = pod ? obstacleOf(pod, sight, isLate) : unexplained;
  const reason = `${lead}${quote(said) && `: ${quote(said)}`}.`;
  const timeoutMs = readyTimeoutMs ?? defaultTimeoutMs;
  if (!isFinal && waitedMs < timeoutMs) return { reason };
  const message = isFinal
    ? `${reason}${remedy ? ` ${remedy}` : ''}`
    : `The pod did not start within ${timeoutMs} ms (\`readyTimeoutMs\`). ${reason}`;
  const details = { reason: quote(obstacle.reason), ...(field && { field }) };
  return { reason, error: new SandboxError((isFinal && code) || 'Unavailable', message, { details }) };
}
