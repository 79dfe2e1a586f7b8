import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sandbox } from '../../core/index.ts';
import { processTable } from '../../core/machine/host/processes/table.ts';
import { markerName } from '../../core/machine/host/processes/tree.ts';
import { findSandbox } from '../../core/supervisor/store/store.ts';
import { unwrap } from '../../core/support/errors/result.ts';
import { type Check, sh, times } from './stage.ts';

const batch = 10;
const restMs = 10_000;
const allowance = { megabytes: 64, shareOfCore: 0.002 };

/** The processes of these sandboxes, inside their jails and outside. */
async function processesOf(tokens: readonly string[]): Promise<number[]> {
  const table = (await processTable()).filter(({ zombie }) => !zombie);
  const marked = table.filter((entry) => tokens.some((token) => entry.variable(markerName(token))));
  const pids = new Set(marked.map(({ pid }) => pid));
  for (const pid of pids) for (const entry of table) if (entry.parent === pid) pids.add(entry.pid);
  return [...pids];
}

const total = (pids: readonly number[], of: (pid: number) => number): number =>
  pids.reduce((sum, pid) => sum + of(pid), 0);

/** Pages that several processes share count in parts. */
const megabytes = (pid: number): number =>
  (Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]) * 1024) / 1e6;

function cpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

/** Many jails that run at the same time, and have nothing to do. */
export const idleJails =
  (count: number): Check =>
  async (stage) => {
    const store = stage.storeOf('native');
    const jails: Sandbox[] = [];
    while (jails.length < count)
      jails.push(...(await times(Math.min(batch, count - jails.length), () => stage.sandbox('native'))));
    for (const jail of jails) await sh(jail, `echo ${jail.id} >own`);
    const tokens = await Promise.all(jails.map(async ({ id }) => (await findSandbox(store, id))?.token ?? id));

    // V8 tidies its heap some seconds after the last work.
    await sleep(restMs);
    const pids = await processesOf(tokens);
    assert(pids.length >= 3 * count, `Only ${pids.length} processes were seen.`);
    const before = total(pids, cpuMs);
    await sleep(restMs);
    const share = (total(pids, cpuMs) - before) / restMs / count;
    const memory = total(pids, megabytes) / count;
    const seen = `${count} jails in ${pids.length} processes, each with ${memory.toFixed(1)} MB and ${(share * 100).toFixed(3)}% of a core`;
    assert(memory <= allowance.megabytes && share <= allowance.shareOfCore, seen);

    for (const jail of jails) assert.equal(await sh(jail, 'cat own'), `${jail.id}\n`);
    while (jails.length > 0) await Promise.all(jails.splice(0, batch).map((jail) => unwrap(jail.destroy())));
    assert.deepEqual([await processesOf(tokens), readdirSync(store)], [[], []]);
    return seen;
  };
