// Cuts a guest's power again and again, and holds each boot to all that earlier ones acknowledged.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { execa, execaSync } from 'execa';
import { cue, type Fact, type Job, jobs, type Message, type Orders } from './protocol.ts';

const { values } = parseArgs({
  options: {
    cuts: { type: 'string', default: '50' },
    jobs: { type: 'string', default: Object.keys(jobs).join() },
    package: { type: 'string', default: '.' },
    cache: { type: 'string', default: join(tmpdir(), 'sandbay-guest') },
  },
});
const isJob = (name: string): name is Job => Object.hasOwn(jobs, name);
const [cuts, chosen] = [Number(values.cuts), values.jobs.split(',')];
if (!Number.isInteger(cuts) || cuts < 1 || !chosen.every(isJob)) {
  console.error(`--cuts must be a whole number, and --jobs a list of ${Object.keys(jobs).join(', ')}.`);
  process.exit(2);
}

const guest = join(import.meta.dirname, 'guest.sh');
const scratch = mkdtempSync(join(tmpdir(), 'sandbay-power-cut-'));
const [disk, share] = [join(scratch, 'disk'), join(scratch, 'share')];
const folders = [share, resolve(values.package), dirname(dirname(realpathSync(process.execPath)))];
const bootLimitMs = 20 * 60_000;

const facts = new Set<Fact>();
const faults: string[] = [];
const counts: Partial<Record<Fact['kind'], number>> = {};

function prepare(): void {
  execaSync('bash', [guest, 'prepare', values.cache], { stdio: 'inherit' });
  execaSync('mkfs.ext4', ['-q', '-E', 'lazy_itable_init=0', disk, '2G']);
  const cwd = join(share, 'project');
  mkdirSync(cwd, { recursive: true });
  execaSync('git', ['init', '-q'], { cwd });
  execaSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '--allow-empty', '-m.'], { cwd });
  const entryPoints = [join(import.meta.dirname, 'workload.ts')];
  const outfile = join(share, 'workload.mjs');
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', target: 'node22' });
  writeFileSync(join(share, 'start'), 'node /share/workload.mjs\n');
}

function fault(text: string): void {
  faults.push(text);
  console.log(text);
}

/** Half the cuts come at once after an acknowledgement, and half within the call that follows it. */
async function live(boot: number, job: Job | undefined): Promise<void> {
  const orders: Orders = { boot, job, facts: [...facts] };
  writeFileSync(join(share, 'orders.json'), JSON.stringify(orders));
  const machine = execa('bash', [guest, 'boot', values.cache, disk, ...folders], {
    reject: false,
    timeout: bootLimitMs,
  });
  const cut = async (delayMs: number): Promise<unknown> => sleep(delayMs).then(() => machine.kill('SIGKILL'));
  // The first acknowledgement of a round is that of its `create`, which the job of that name covers.
  const least = job === 'create' || job === 'saved' ? 1 : 2;
  let left = job ? least + Math.floor(Math.random() * (jobs[job] - least + 1)) : 0;
  for await (const line of machine) {
    // A line that the cut has cut short acknowledges nothing.
    if (!line.startsWith(cue) || !/^[^{]*\{.*(\}\}|"\}|true\})\s*$/.test(line)) continue;
    const message: Message = JSON.parse(line.slice(cue.length));
    if ('acknowledged' in message) {
      const { kind } = message.acknowledged;
      facts.add(message.acknowledged);
      counts[kind] = (counts[kind] ?? 0) + 1;
      left -= 1;
      if (left === 0) void cut(Math.random() < 0.5 ? 0 : Math.random() * 2000);
    } else if ('lost' in message) {
      fault(`Boot ${boot}: lost ${JSON.stringify(message.lost)}: ${message.why}`);
      for (const fact of facts) if (JSON.stringify(fact) === JSON.stringify(message.lost)) facts.delete(fact);
    } else if ('failed' in message) {
      fault(`Boot ${boot}: ${job} failed: ${message.failed}`);
      await cut(0);
    } else if (!job) await cut(0);
  }
  const { signal, stdout, stderr } = await machine;
  if (signal !== 'SIGKILL') throw new Error(`The guest ended by itself:\n${stdout.slice(-3000)}\n${stderr}`);
}

try {
  prepare();
  for (let boot = 0; boot < cuts; boot += 1) {
    const job = chosen[boot % chosen.length];
    await live(boot, job);
    console.log(`Cut ${boot + 1} of ${cuts}, during ${job}. Acknowledged so far: ${JSON.stringify(counts)}`);
  }
  await live(cuts, undefined);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
console.log(`${cuts} cuts, ${faults.length} faults.`);
process.exitCode = faults.length > 0 ? 1 : 0;
