import { setTimeout as sleep } from 'node:timers/promises';
import { errnoOf, ignoring } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { type ProcessEntry, processTable } from './table.ts';

/** Direct proof that a process belongs to a tree. */
export type Proof = (entry: ProcessEntry) => boolean;

export interface KillOptions {
  readonly killSignal?: string | undefined;
  readonly graceMs?: number | undefined;
  readonly graceAfterExit?: boolean | undefined;
}

export const defaultGraceMs = 2000;
export const killPatienceMs = 5000;
/** An orphan stays a zombie until init collects it, which in some containers is never. */
const reapPatienceMs = 20;

export const markerPrefix = 'SANDBAY_MARK_';

/** The variable that every process of a sandbox inherits. Its value is the id of the command that it came from. */
export const markerName = (token: string): string => `${markerPrefix}${token}`;

const byAge = (a: ProcessEntry, b: ProcessEntry): number => a.startedAt - b.startedAt || a.pid - b.pid;

/** For each pid, the processes that belong wherever it does. */
type Followers = Map<number | undefined, ProcessEntry[]>;

/** Kills that share a table share this too. */
const followersIn = new WeakMap<ProcessEntry[], Followers>();

function followersOf(table: ProcessEntry[]): Followers {
  const eldest = new Map<number, number>();
  for (const { pid, session } of [...table].sort(byAge)) {
    if (session > 1 && (pid === session || !eldest.has(session))) eldest.set(session, pid);
  }
  const followers: Followers = new Map(table.map(({ pid }) => [pid, []]));
  for (const entry of table) {
    if (entry.pid === process.pid) continue;
    for (const leader of [entry.parent, eldest.get(entry.session)]) followers.get(leader)?.push(entry);
  }
  followersIn.set(table, followers);
  return followers;
}

/**
 * The proven processes, their descendants, and the sessions whose eldest process is one of them. A daemon
 * that starts a worker with a client's variables is older than that worker, so it is left alone.
 */
export function membersOf(table: ProcessEntry[], proof: Proof): ProcessEntry[] {
  const followers = followersIn.get(table) ?? followersOf(table);
  const members = new Set(table.filter((entry) => entry.pid !== process.pid && proof(entry)));
  // The loop reaches what it adds.
  for (const { pid } of members) for (const follower of followers.get(pid) ?? []) members.add(follower);
  return [...members].sort(byAge);
}

export function send(pid: number, signal: string): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    ignoring('ESRCH', 'EPERM')(error);
  }
}

function exists({ pid }: ProcessEntry): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) !== 'ESRCH';
  }
}

/** Asking after a few processes costs far less than reading the table again. */
async function untilGone(entries: readonly ProcessEntry[], atMostMs: number): Promise<void> {
  const deadline = performance.now() + atMostMs;
  do await sleep(1);
  while (performance.now() < deadline && entries.some(exists));
}

/** Ends a tree, and resolves once it is gone: true if any of it was running. */
export async function endTree(
  proof: Proof,
  options: KillOptions = {},
  hasExited = (): boolean => true,
): Promise<boolean> {
  const { killSignal = 'SIGTERM', graceMs = defaultGraceMs } = options;
  let began = performance.now();
  // A member can lose its proof when its parent dies, so each is remembered.
  const known = new Map<number, number>();
  const asked = new Set<number>();
  let lastAlive = began;
  let forcedAt = Number.POSITIVE_INFINITY;
  for (let round = 0; ; round += 1) {
    const lookedAt = performance.now();
    const members = membersOf(
      await processTable(),
      (entry) => known.get(entry.pid) === entry.startedAt || proof(entry),
    );
    const running = members.filter((entry) => !entry.zombie);
    const now = performance.now();
    const patient = options.graceAfterExit === true && !hasExited();
    if (patient) began = now;
    if (running.length > 0) lastAlive = now;
    else if (asked.size === 0 || members.length === 0 || now - lastAlive > reapPatienceMs) return asked.size > 0;
    // Counted from SIGKILL, since on a busy machine a single round can outlast all patience.
    if (running.length > 0 && lookedAt - forcedAt > killPatienceMs) throw survivors(running);
    const force = round > 0 && !patient && now - began >= graceMs;

    const parents = new Set(running.map((entry) => entry.pid));
    for (const { pid, parent, startedAt } of running) {
      known.set(pid, startedAt);
      if (force) send(pid, 'SIGKILL');
      // A later child of a live member is its clean-up at work, and is left to finish.
      else if (!asked.has(pid) && (round === 0 || !parents.has(parent))) {
        asked.add(pid);
        send(pid, killSignal);
        send(pid, 'SIGCONT');
      }
    }
    if (force) forcedAt = Math.min(forcedAt, performance.now());
    const pauseMs = Math.min(2 ** round, 40);
    if (force || running.length === 0) await sleep(pauseMs);
    else await untilGone(running, Math.max(pauseMs, Math.min(graceMs, reapPatienceMs)));
  }
}

const survivors = (running: ProcessEntry[]): SandboxError =>
  new SandboxError(
    'PermissionDenied',
    `Cannot end process ${running.map((entry) => entry.pid).join(', ')}: it belongs to another user, or is stuck in the kernel.`,
  );
