import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ProcessEntry, processTable } from '../../machine/host/processes/table.ts';
import { pauseName } from '../../machine/host/processes/thaw.ts';
import { markerName, membersOf } from '../../machine/host/processes/tree.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import { type StoredSandbox, unconfinedSide } from '../store/store.ts';
import { withLock } from './locks.ts';
import waker from './waker.sh.ts';

const patienceMs = 15_000;
const scriptPatienceMs = 3000;

const nameOf = ({ pid, startedAt }: ProcessEntry): string => `${pid}:${startedAt}`;

function ifAlive<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    return ignoring('ENOENT', 'ESRCH')(error);
  }
}

/** A thread finishes the write that it is in before it stops, so each is looked at. */
const isStill = ({ pid }: ProcessEntry): boolean =>
  (ifAlive(() => readdirSync(`/proc/${pid}/task`)) ?? []).every((thread) => {
    const stat = ifAlive(() => readFileSync(`/proc/${pid}/task/${thread}/stat`, 'utf8'));
    return stat === undefined || 'TtZX'.includes(stat.charAt(stat.lastIndexOf(')') + 2));
  });

/** `script` stops itself on hearing that its child has. Stopped first, it would hear of that only once continued. */
const stopsItself = ({ pid }: ProcessEntry): boolean =>
  ifAlive(() => readFileSync(`/proc/${pid}/comm`, 'utf8')) === 'script\n';

/** The processes that bear the sandbox's mark, in its jail or escalated, and their descendants. */
async function processesOf(sandbox: StoredSandbox): Promise<ProcessEntry[]> {
  const markers = [sandbox, unconfinedSide(sandbox)].map(({ token }) => markerName(token));
  const isMarked = (entry: ProcessEntry): boolean => markers.some((marker) => entry.variable(marker) !== undefined);
  return membersOf(await processTable(), isMarked).filter(({ zombie }) => !zombie);
}

/** Stops parents before their children, and tells `note` of each first. One that is stopped already stays so. */
async function pause(
  sandbox: StoredSandbox,
  note: (lines: string) => Promise<unknown>,
  signal: AbortSignal | undefined,
): Promise<ProcessEntry[]> {
  const noted = new Set<string>();
  let last: string | undefined;
  for (const began = performance.now(); ; await sleep(1)) {
    checkAborted(signal);
    const all = await processesOf(sandbox);
    const moving = all.filter((entry) => !isStill(entry));
    const names = all.map(nameOf).join();
    // Twice the same, since one may have forked between the table and the look at it.
    if (moving.length === 0 && names === last) return all;
    last = moving.length === 0 ? names : undefined;
    const waited = performance.now() - began;
    if (waited > patienceMs) {
      const message = `Cannot pause process ${moving.map(({ pid }) => pid).join(', ')} of sandbox "${sandbox.record.id}" for a copy. End it, or try again.`;
      throw new SandboxError('Unavailable', message);
    }
    const fresh = moving.map(nameOf).filter((name) => !noted.has(name));
    for (const name of fresh) noted.add(name);
    if (fresh.length > 0) await note(`${fresh.join('\n')}\n`);
    const due = moving.filter((entry) => waited > scriptPatienceMs || !stopsItself(entry));
    const parents = new Set(due.map(({ pid }) => pid));
    for (const { pid, parent } of due) if (!parents.has(parent)) ifAlive(() => process.kill(pid, 'SIGSTOP'));
  }
}

export interface Pause {
  readonly processes: readonly ProcessEntry[];
  /** They stay paused while a program has this open, even if the caller is killed. */
  readonly hold: Writable | null;
  /** Whether none has come, gone or woken since. */
  isUnbroken(): Promise<boolean>;
}

/** Does `work` while no process of the sandbox runs, and fails if one did. Callers take turns. */
export async function whilePaused(
  sandbox: StoredSandbox,
  signal: AbortSignal | undefined,
  work: (pause: Pause) => Promise<void>,
): Promise<void> {
  await withLock(dirname(sandbox.directory), `pause-${sandbox.token}`, 'exclusive', signal, async (lock) => {
    // It shares the lock, so the next caller waits for it even if this one dies.
    const child = spawn('/bin/sh', ['-c', waker, 'sandbay-waker'], {
      env: { [pauseName(sandbox.token)]: '1', [pauseName(unconfinedSide(sandbox).token)]: '1' },
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore', lock],
    });
    await once(child, 'spawn');
    const woken = once(child, 'exit');
    const input = child.stdin?.on('error', () => {});
    const note = (lines: string): Promise<void> =>
      new Promise((resolve, reject) => input?.write(lines, (error) => (error ? reject(error) : resolve())));
    try {
      const paused = await pause(sandbox, note, signal);
      const isUnbroken = async (): Promise<boolean> => {
        const now = await processesOf(sandbox);
        return now.map(nameOf).join() === paused.map(nameOf).join() && now.every(isStill);
      };
      await work({ processes: paused, hold: child.stdin, isUnbroken });
      if (await isUnbroken()) return;
      const message = `Sandbox "${sandbox.record.id}" was stopped, started or woken while it was being copied, so the copy was dropped. Try again.`;
      throw new SandboxError('Unavailable', message);
    } finally {
      input?.end();
      await woken;
    }
  });
}
