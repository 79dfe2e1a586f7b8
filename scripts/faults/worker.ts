import { execFileSync } from 'node:child_process';
import { writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { quickNode } from '../../core/places/ssh/fixtures/quick-node.ts';
import { startSshd } from '../../core/places/ssh/fixtures/sshd.ts';
import { writeSourceFiles } from './oracle/files.ts';
import type { Plan } from './plan.ts';
import { requireOwnNamespace } from './processes.ts';
import { Bench, type Meddler, type Outcome } from './trial.ts';
import { paths } from './workload.ts';

export interface Job {
  readonly plans: readonly Plan[];
  /** How long a call may take before it counts as hung. */
  readonly patienceMs: number;
  /** No plan is begun after this time. */
  readonly deadline: number;
}

const attempts = 3;

function makeSource(): void {
  writeSourceFiles(paths.source);
  const script = 'git init -q && git add . && git -c user.name=Tester -c user.email=t@sandbay.invalid commit -qm Base';
  execFileSync('sh', ['-c', script], { cwd: paths.source });
}

const report = (outcome: Outcome): void => void writeSync(1, `${JSON.stringify(outcome)}\n`);

/** Prints the outcome of each trial as a line. */
export async function work({ plans, patienceMs, deadline }: Job, meddle?: Meddler): Promise<never> {
  requireOwnNamespace(process.argv[2] ?? '');
  makeSource();
  const bench = new Bench(await startSshd({ path: `${dirname(quickNode())}:${process.env.PATH}` }), patienceMs);
  const durations = new Map<string, number>();
  for (const plan of plans) {
    if (Date.now() > deadline) break;
    // A rehearsal tells how long the operation takes on this machine, and so when its `moment` is.
    const key = `${plan.provider} ${plan.operation} ${plan.gateway}`;
    if (!durations.has(key) || plan.fault === undefined) {
      const rehearsal = await bench.trial({ ...plan, fault: undefined, rival: undefined }, 0, meddle);
      durations.set(key, rehearsal.tookMs ?? 0);
      report(rehearsal);
    }
    // A fault that came too late, or left too much, is tried again earlier and harder.
    for (let attempt = 0; plan.fault && attempt < attempts; attempt += 1) {
      const [share, usualMs] = [1 - attempt / (attempts - 1), durations.get(key) ?? 0];
      const outcome = await bench.trial({ ...plan, slack: plan.slack * share }, plan.moment * share * usualMs);
      if (outcome.tookMs && !outcome.struck) durations.set(key, (usualMs + outcome.tookMs) / 2);
      report(outcome);
      if (outcome.struck || outcome.violation) break;
    }
  }
  // The namespace ends with this process, and the kernel ends all that is in it.
  process.exit();
}
