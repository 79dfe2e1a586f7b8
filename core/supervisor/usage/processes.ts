import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { processTable } from '../../machine/host/processes/table.ts';
import { markerName, membersOf } from '../../machine/host/processes/tree.ts';

export interface Load {
  readonly memoryBytes: number;
  readonly cpuMs: number;
}

/** Linux counts in hundredths of a second for programs, whatever its own clock is. */
const tickMs = 10;

export const sumOf = (loads: readonly Load[]): Load => ({
  memoryBytes: loads.reduce((sum, { memoryBytes }) => sum + memoryBytes, 0),
  cpuMs: Math.round(loads.reduce((sum, { cpuMs }) => sum + cpuMs, 0)),
});

/** Memory that processes share is split among them. The time includes that of the children that it has waited for. */
async function fromProc(pid: number): Promise<Load> {
  const read = (file: string): Promise<string> => readFile(`/proc/${pid}/${file}`, 'utf8').catch(() => '');
  const stat = await read('stat');
  const times = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 15);
  const [, kilobytes = 0] =
    /^Pss:\s+(\d+)/m.exec(await read('smaps_rollup')) ?? /^VmRSS:\s+(\d+)/m.exec(await read('status')) ?? [];
  return {
    memoryBytes: Number(kilobytes) * 1024,
    cpuMs: times.reduce((sum, ticks) => sum + Number(ticks), 0) * tickMs,
  };
}

async function fromPs(pids: readonly number[]): Promise<Load[]> {
  const { stdout } = await promisify(execFile)('ps', ['ax', '-o', 'pid=,rss=,time='], {
    env: { PATH: '/bin:/usr/bin' },
  });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +([\d:.]+)$/gm)]
    .filter(([, pid]) => pids.includes(Number(pid)))
    .map(([, , kilobytes, time = '']) => ({
      memoryBytes: Number(kilobytes) * 1024,
      cpuMs: time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0) * 1000,
    }));
}

/** What the processes take that bear a mark, or descend from one that does. */
export async function loadOfMarked(token: string): Promise<Load> {
  const members = membersOf(await processTable(), (entry) => entry.variable(markerName(token)) !== undefined);
  const pids = members.map(({ pid }) => pid);
  return sumOf(await (process.platform === 'linux' ? Promise.all(pids.map(fromProc)) : fromPs(pids)));
}
