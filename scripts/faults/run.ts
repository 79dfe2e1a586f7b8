import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { build, type Plugin } from 'esbuild';
import { quickStart } from '../fixtures/quick-start.ts';
import type { Outcome } from './outcome.ts';
import type { Place, Plan } from './plan.ts';
import { descriptorLimit } from './strike.ts';
import type { Job } from './worker.ts';

export interface Run extends Pick<Job, 'plans' | 'patienceMs'> {
  readonly workers: number;
  /** The outcomes of the run that this one goes on with. */
  readonly earlier?: readonly Outcome[];
  /** Asked after each trial. */
  readonly isEnough?: () => boolean;
  readonly onOutcome?: (outcome: Outcome) => void;
  /** The workers' entry point. */
  readonly program?: string;
}

const project = join(import.meta.dirname, '../..');

/** Replaces /tmp with a small disk, but keeps the project and Node if they are there. The shell stays, as init. */
const enter = `set -e
disk=$1 size=$2 project=$3 node=$4; shift 4
mount -t tmpfs -o "size=$size" faults "$disk"
for kept in "$project" "$node"; do
  case $kept in /tmp/*) mkdir -p "$disk/\${kept#/tmp/}"; mount --rbind "$kept" "$disk/\${kept#/tmp/}" ;; esac
done
mount --rbind "$disk" /tmp
ulimit -Sn ${descriptorLimit}
"$@"; exit`;

/** The fixtures find the toolchain and their scripts by their own paths. */
const keepDirectories: Plugin = {
  name: 'keep-directories',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\/fixtures\/.*\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('import.meta.dirname', () => JSON.stringify(dirname(path))),
      loader: 'ts',
    })),
};

/** Callers start by the hundred, so they are compiled once. */
async function compile(program: string, outdir: string): Promise<void> {
  await build({
    entryPoints: { worker: program, caller: join(import.meta.dirname, 'caller/program.ts') },
    plugins: [keepDirectories],
    ...{ outdir, bundle: true, splitting: true, format: 'esm', platform: 'node', packages: 'external' },
    target: 'node22',
  });
}

const needsBed = (place: Place | undefined): boolean => place === 'container' || place === 'pod';

async function runWorker(directory: string, job: Job, hear: (outcome: Outcome) => void): Promise<void> {
  // A bed needs the real root, and room to build its images.
  const [user, size] = needsBed(job.plans[0]?.place) ? [[], '2g'] : [['--user', '--map-root-user'], '8m'];
  const namespaces = [...user, '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'];
  const places = [join(directory, 'disk'), size, project, dirname(dirname(process.execPath))];
  const program = [process.execPath, ...quickStart, join(directory, 'worker.js'), readlinkSync('/proc/self/ns/pid')];
  const worker = spawn('unshare', [...namespaces, 'sh', '-c', enter, 'faults', ...places, ...program], {
    env: { PATH: process.env.PATH, HOME: '/tmp/home', NODE_COMPILE_CACHE: join(directory, 'cache') },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  worker.stdin.on('error', () => {}).end(JSON.stringify(job));
  createInterface({ input: worker.stdout }).on('line', (line) => hear(JSON.parse(line)));
  const [code, signal] = await once(worker, 'close');
  if (code !== 0) throw new Error(`A worker ended with ${signal ?? code}. It needs Linux, with user namespaces.`);
}

/** A worker's plans have one ground. The grounds take turns, so a run that ends early has tried them all. */
function shareOut(plans: readonly Plan[], workers: number): Plan[][] {
  const shares = Map.groupBy(plans, ({ place }, at) => {
    const ground = needsBed(place) || place === 'ssh-jail' ? place : at % workers;
    return `${Math.floor(at / 400)} ${ground}`;
  });
  return [...shares.values()];
}

/** Shares the plans out among workers, each in mount and PID namespaces of its own. Gives the earlier outcomes too. */
export async function runFaults(run: Run): Promise<Outcome[]> {
  const { workers, patienceMs, onOutcome, isEnough, program } = run;
  const cache = join(project, 'node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  const directory = mkdtempSync(join(cache, 'faults-'));
  const stopFile = join(directory, 'enough');
  const outcomes = [...(run.earlier ?? [])];
  const hear = (outcome: Outcome): void => {
    outcomes.push(outcome);
    onOutcome?.(outcome);
    if (isEnough?.()) writeFileSync(stopFile, '');
  };
  const waiting = shareOut(run.plans, workers);
  async function takeShares(): Promise<void> {
    for (let plans = waiting.shift(); plans && !isEnough?.(); plans = waiting.shift())
      await runWorker(directory, { plans, earlier: outcomes, patienceMs, stopFile }, hear);
  }
  try {
    mkdirSync(join(directory, 'disk'));
    await compile(program ?? join(import.meta.dirname, 'worker-program.ts'), directory);
    const ends = await Promise.allSettled(Array.from({ length: workers }, takeShares));
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
    return outcomes;
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
