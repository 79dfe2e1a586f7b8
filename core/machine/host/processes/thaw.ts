import { hostName } from '../own-name.ts';
import { isStopped, type ProcessEntry, processTable } from './table.ts';
import { markerName, membersOf, send } from './tree.ts';

/** How often someone who waits for a host looks whether it is stopped. */
export const thawEveryMs = 250;

/** While a process has this variable, the sandbox is stopped on purpose, for a copy. */
export const pauseName = (token: string): string => `SANDBAY_PAUSE_${token}`;

/** A jail's host bears no mark, but descends from a process that does. One that a command started bears that command's. */
function hostsIn(table: ProcessEntry[], token: string): number[] {
  const markOf = (entry: ProcessEntry): string | undefined => entry.variable(markerName(token));
  return membersOf(table, (entry) => markOf(entry) === 'host')
    .filter((entry) => entry.name === hostName && (markOf(entry) ?? 'host') === 'host')
    .map(({ pid }) => pid);
}

/** Gives a function that continues a sandbox's host if something has stopped it, as `kill -STOP $PPID` does. */
export function thawing(token: string): () => void {
  let known: number[] = [];
  let busy = false;
  async function thaw(): Promise<void> {
    if (known.length === 0) known = hostsIn(await processTable(), token);
    if (!(await Promise.all(known.map(isStopped))).includes(true)) return;
    // A remembered pid proves nothing.
    const table = await processTable();
    known = hostsIn(table, token);
    if (table.some((entry) => entry.variable(pauseName(token)) !== undefined)) return;
    for (const pid of known) send(pid, 'SIGCONT');
  }
  const rest = (): void => {
    busy = false;
  };
  return () => {
    if (busy) return;
    busy = true;
    thaw().then(rest, rest);
  };
}
