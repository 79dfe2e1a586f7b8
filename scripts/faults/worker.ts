import { existsSync, writeSync } from 'node:fs';
import { quickNode } from '../../core/places/ssh/fixtures/quick-node.ts';
import { startCluster, startPodman } from './grounds/beds.ts';
import type { Ground } from './grounds/ground.ts';
import { startMachine } from './grounds/machine.ts';
import type { Outcome } from './outcome.ts';
import type { Place, Plan } from './plan.ts';
import { requireOwnNamespace } from './processes.ts';
import { makeRepositories } from './repositories.ts';
import { Timing } from './timing.ts';
import { Bench, type Meddler } from './trial.ts';

export interface Job {
  /** Their places share a ground. */
  readonly plans: readonly Plan[];
  /** They spare it the rehearsals that others have done. */
  readonly earlier: readonly Outcome[];
  /** How long a call may take before it counts as hung. */
  readonly patienceMs: number;
  /** No plan is begun once this file exists. */
  readonly stopFile: string;
}

export const attempts = 3;

function startGround(place: Place | undefined): Promise<Ground> {
  if (place === 'container') return startPodman();
  // A jail needs a newer Node than the quick one may be.
  return place === 'pod' ? startCluster() : startMachine(place === 'ssh-jail' ? process.execPath : quickNode());
}

/** Prints the outcome of each trial as a line. */
export async function work({ plans, earlier, patienceMs, stopFile }: Job, meddle?: Meddler): Promise<never> {
  requireOwnNamespace(process.argv[2] ?? '');
  makeRepositories();
  const ground = await startGround(plans[0]?.place);
  const [bench, timing] = [new Bench(ground, patienceMs, meddle), new Timing()];
  for (const outcome of earlier) timing.learn(outcome);
  async function attempt(plan: Plan, share = 1): Promise<Outcome> {
    const outcome = await bench.trial(plan, timing.time(plan, share));
    timing.learn(outcome);
    writeSync(1, `${JSON.stringify(outcome)}\n`);
    return outcome;
  }
  for (const plan of plans) {
    if (existsSync(stopFile)) break;
    // A rehearsal tells how long the operation takes on this machine, and so when its `moment` is.
    if (!plan.first || !timing.knows(plan))
      await attempt({ ...plan, first: undefined, second: undefined, rival: undefined });
    // A fault that came too late, or left too much, is tried again earlier and harder.
    for (let misses = 0; plan.first && misses < attempts; misses += 1) {
      const { struck, violation } = await attempt(plan, 1 - misses / (attempts - 1));
      if (struck || violation) break;
    }
  }
  await ground.end?.();
  // The namespace ends with this process, and the kernel ends all that is in it.
  process.exit();
}
