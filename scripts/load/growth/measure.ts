import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { Sandbox } from '../../../core/index.ts';
import { type Check, hostOf, type Stage } from '../stage.ts';

export interface Job {
  /** The usual size. */
  readonly size: number;
  /** Sets one run up, which is not counted, and gives the work that is. */
  prepare(size: number, sandbox: Sandbox, stage: Stage): Promise<() => Promise<unknown>>;
}

/** Linear cost gives 10, and quadratic 100. The rest is room for caches, sorting and the collector. */
const worstRatio = 20;
/** The kernel counts in steps of 10 ms. */
const leastMs = 400;

/** Of the caller, the host, and the commands that the host has seen end. */
function cpuMs(host: number): number {
  const stat = readFileSync(`/proc/${host}/stat`, 'utf8');
  const ticks = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 15);
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000 + ticks.reduce((sum, each) => sum + 10 * Number(each), 0);
}

export const growth =
  ({ size, prepare }: Job): Check =>
  async (stage) => {
    const sandbox = await stage.sandbox();
    const host = await hostOf(sandbox);
    const cost = async (of: number, mostRuns: number): Promise<number> => {
      let [total, runs] = [0, 0];
      for (; total < leastMs && runs < mostRuns; runs += 1) {
        const work = await prepare(of, sandbox, stage);
        const before = cpuMs(host);
        await work();
        total += cpuMs(host) - before;
      }
      return total / runs;
    };
    await cost(size, 1);
    const [usual, large] = [await cost(size, 10), await cost(10 * size, 2)];
    const seen = `${size} take ${usual.toFixed(0)} ms of CPU, ten times as many ${large.toFixed(0)} ms: ×${(large / usual).toFixed(1)}`;
    assert(large <= worstRatio * usual, seen);
    return seen;
  };
