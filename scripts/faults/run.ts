import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readlinkSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { descriptorLimit } from './strike.ts';
import type { Outcome } from './trial.ts';
import type { Job } from './worker.ts';

export interface Run extends Job {
  readonly workers: number;
  readonly onOutcome?: (outcome: Outcome) => void;
  /** The workers' entry point. */
  readonly program?: string;
}

const project = join(import.meta.dirname, '../..');

/** Replaces /tmp with a small disk, but keeps the project and Node if they are there. The shell stays, as init. */
const enter = `set -e
disk=$1 project=$2 node=$3; shift 3
mount -t tmpfs -o size=8m faults "$disk"
for kept in "$project" "$node"; do
  case $kept in /tmp/*) mkdir -p "$disk/\${kept#/tmp/}"; mount --rbind "$kept" "$disk/\${kept#/tmp/}" ;; esac
done
mount --rbind "$disk" /tmp
ulimit -Sn ${descriptorLimit}
"$@"; exit`;

/** Callers start by the hundred, so they are compiled once. */
async function compile(program: string, outdir: string): Promise<void> {
  await build({
    entryPoints: { worker: program, caller: join(import.meta.dirname, 'caller/program.ts') },
    // Only the SSH fixtures use it, to find the toolchain.
    define: { 'import.meta.dirname': JSON.stringify(join(project, 'core/places/ssh/fixtures')) },
    ...{ outdir, bundle: true, splitting: true, format: 'esm', platform: 'node', packages: 'external' },
    target: 'node22',
  });
}

async function runWorker(directory: string, job: Job, hear: (outcome: Outcome) => void): Promise<void> {
  const namespaces = ['--user', '--map-root-user', '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'];
  const places = [join(directory, 'disk'), project, dirname(dirname(process.execPath))];
  const program = [process.execPath, join(directory, 'worker.js'), readlinkSync('/proc/self/ns/pid')];
  const worker = spawn('unshare', [...namespaces, 'sh', '-c', enter, 'faults', ...places, ...program], {
    env: { PATH: process.env.PATH, HOME: '/tmp/home', NODE_COMPILE_CACHE: join(directory, 'cache') },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  worker.stdin.on('error', () => {}).end(JSON.stringify(job));
  createInterface({ input: worker.stdout }).on('line', (line) => hear(JSON.parse(line)));
  const [code, signal] = await once(worker, 'close');
  if (code !== 0) throw new Error(`A worker ended with ${signal ?? code}. It needs Linux, with user namespaces.`);
}

/** Shares the plans out among workers, each in user, mount and PID namespaces of its own. */
export async function runFaults({ workers, onOutcome, program, ...job }: Run): Promise<Outcome[]> {
  const cache = join(project, 'node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  const directory = mkdtempSync(join(cache, 'faults-'));
  const outcomes: Outcome[] = [];
  const hear = (outcome: Outcome): void => {
    outcomes.push(outcome);
    onOutcome?.(outcome);
  };
  try {
    mkdirSync(join(directory, 'disk'));
    await compile(program ?? join(import.meta.dirname, 'worker-program.ts'), directory);
    const shares = Array.from({ length: workers }, (_, worker) => job.plans.filter((_, at) => at % workers === worker));
    const ends = await Promise.allSettled(shares.map((plans) => runWorker(directory, { ...job, plans }, hear)));
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
    return outcomes;
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
