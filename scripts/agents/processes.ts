import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

function commandOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
  } catch {
    return '';
  }
}

/** Under `runIsolated`, the command line of every live process, by id, but for this one and bubblewrap's. */
export function otherProcesses(): Record<string, string> {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && ![1, process.pid].includes(Number(name)));
  return Object.fromEntries(pids.map((pid) => [pid, commandOf(pid)]).filter(([, command]) => command !== ''));
}

/** The other processes once `settled` accepts their command lines, or as they are when patience runs out. */
export async function otherProcessesOnce(
  settled: (commands: string[]) => boolean,
  patienceMs = 15_000,
): Promise<Record<string, string>> {
  const deadline = Date.now() + patienceMs;
  while (!settled(Object.values(otherProcesses())) && Date.now() < deadline) await sleep(20);
  return otherProcesses();
}
