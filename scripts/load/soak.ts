import assert from 'node:assert/strict';
import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Sandbox } from '../../core/index.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { type Check, eventually, hostOf, instrumented, type Stage } from './stage.ts';

interface Usage {
  /** Heap and buffers that survive a collection. */
  readonly live: number;
  readonly resident: number;
  readonly descriptors: number;
}

const MiB = 2 ** 20;
/** Over 50,000 commands, 2 MiB is 42 bytes for each. The allocator keeps freed pages, so `resident` has more room. */
const allowance: Usage = { live: 2 * MiB, resident: 64 * MiB, descriptors: 2 };

/** The most that a host may ever hold in memory, with the pages of Node itself. */
const hostPeakBytes = 100e6;

const gaugePath = join(import.meta.dirname, 'gauge.cjs');
const gauge: () => Promise<Usage> = createRequire(import.meta.url)(gaugePath);

/** The package's host, which also gauges itself on a signal. */
async function gaugedSandbox(stage: Stage, plant: string): Promise<[Sandbox, () => Promise<Usage>]> {
  const report = join(stage.scratch, 'usage');
  const onSignal = `process.on('SIGUSR2', async () => require('node:fs').writeFileSync(
    __dirname + '/usage', JSON.stringify(await require(${JSON.stringify(gaugePath)})())));`;
  const sandbox = await instrumented(stage, onSignal + plant);
  const host = await hostOf(sandbox);
  const read = (): Usage => JSON.parse(readFileSync(report, 'utf8'));
  const gaugeHost = async (): Promise<Usage> => {
    rmSync(report, { force: true });
    process.kill(host, 'SIGUSR2');
    await eventually(read);
    return read();
  };
  return [sandbox, gaugeHost];
}

/** Most are plain. Some are spawned, fed or failing, and all share one signal, as an agent's commands do. */
async function command(sandbox: Sandbox, index: number, signal: AbortSignal): Promise<string> {
  const argv = ['echo', `${index}`];
  if (index % 10 === 1) return (await unwrap(sandbox.exec({ argv: ['cat'], stdin: `${index}\n`, signal }))).stdout;
  if (index % 10 === 2) assert((await sandbox.exec({ argv: ['./missing'], signal })).isErr());
  if (index % 10 < 8) return (await unwrap(sandbox.exec({ argv, timeoutMs: 600_000, signal }))).stdout;
  const child = await unwrap(sandbox.spawn({ argv, detached: index % 10 === 9, signal }));
  return (await Promise.all([text(child.stdout), text(child.stderr), unwrap(child.wait())]))[0];
}

interface Soak {
  readonly warmUp: number;
  readonly count: number;
  readonly leak?: { readonly caller: () => void; readonly host: string };
}

interface Growth {
  readonly grown: string[];
  readonly seen: string;
  readonly hostPeak: number;
}

async function growthOver(stage: Stage, { warmUp, count, leak }: Soak): Promise<Growth> {
  const [sandbox, gaugeHost] = await gaugedSandbox(stage, leak?.host ?? '');
  const { signal } = new AbortController();
  const run = async (commands: number): Promise<Record<'caller' | 'host', Usage>> => {
    for (let index = 0; index < commands; index += 1) {
      assert.equal(await command(sandbox, index, signal), `${index}\n`);
      leak?.caller();
    }
    return { caller: await gauge(), host: await gaugeHost() };
  };
  const [before, after] = [await run(warmUp), await run(count)];
  const [grown, seen]: [string[], string[]] = [[], []];
  for (const side of ['caller', 'host'] as const) {
    for (const measure of ['live', 'resident', 'descriptors'] as const) {
      const [from, to] = [before[side][measure], after[side][measure]];
      const show = (value: number): string =>
        measure === 'descriptors' ? `${value}` : `${(value / MiB).toFixed(1)} MiB`;
      seen.push(`${side} ${measure} ${show(from)} → ${show(to)}`);
      if (to - from > allowance[measure]) grown.push(`${side} ${measure}`);
    }
  }
  const status = readFileSync(`/proc/${await hostOf(sandbox)}/status`, 'utf8');
  const hostPeak = Number(/^VmHWM:\s+(\d+)/m.exec(status)?.[1]) * 1024;
  return { grown, seen: [...seen, `host peak ${(hostPeak / 1e6).toFixed(1)} MB`].join(', '), hostPeak };
}

export const soak =
  (count: number): Check =>
  async (stage) => {
    const { grown, seen, hostPeak } = await growthOver(stage, { warmUp: Math.ceil(count / 10), count });
    assert.equal(grown.length, 0, `${grown.join(' and ')} grew: ${seen}`);
    assert(hostPeak < hostPeakBytes, `The host took too much memory: ${seen}`);
    return seen;
  };

/** Each side keeps a descriptor and 1 MiB for every command. */
export const plantedLeak: Check = async (stage) => {
  const kept: Buffer[] = [];
  const caller = (): void => {
    kept.push(Buffer.alloc(MiB));
    const descriptor = openSync('/dev/null', 'r');
    stage.defer(() => closeSync(descriptor));
  };
  const host = `const leaked = [];
    require('node:diagnostics_channel').subscribe('child_process', () =>
      leaked.push(Buffer.alloc(${MiB}), require('node:fs').openSync('/dev/null', 'r')));`;
  const { grown, seen } = await growthOver(stage, { warmUp: 2, count: 10, leak: { caller, host } });
  for (const leak of ['caller live', 'caller descriptors', 'host live', 'host descriptors']) {
    assert(grown.includes(leak), `The leak in ${leak} went unseen: ${seen}`);
  }
  return seen;
};
