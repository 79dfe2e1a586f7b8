import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

export const mostBusy = 0.1;

function ticks(): { idle: number; all: number } {
  const times = cpus().map((cpu) => cpu.times);
  const sum = (values: number[]): number => values.reduce((total, each) => total + each, 0);
  return { idle: sum(times.map(({ idle }) => idle)), all: sum(times.flatMap((each) => Object.values(each))) };
}

/** The share of all cores that is in use now. The load average would still show the build, or the last benchmark. */
export async function busyShare(): Promise<number> {
  const before = ticks();
  await sleep(5000);
  const after = ticks();
  return 1 - (after.idle - before.idle) / (after.all - before.all);
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;
