import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import type { Sshd } from '../../core/places/ssh/fixtures/sshd.ts';
import type { Caller } from './caller/caller.ts';
import type { Attack } from './plan.ts';
import { isGateway, isHost, isKeeper, isLink, isSshd, isSupervisor, kill, type Running, running } from './processes.ts';
import { paths } from './workload.ts';

export interface Blow {
  /** Mends what the operation may wait for. */
  readonly atOnce?: () => Promise<void>;
  /** Ends a shortage, once the operation is over. */
  readonly relieve?: () => void;
}

export const descriptorLimit = 1024;

function fillDisk(slack: number): Blow {
  const { bavail, bsize } = statfsSync('/tmp');
  const sparePages = Math.floor(slack ** 3 * 40);
  try {
    writeFileSync(paths.ballast, Buffer.alloc(Math.max(0, bavail - sparePages) * bsize));
  } catch {
    // The operation took some of the room meanwhile, so the disk is full.
  }
  return { relieve: () => rmSync(paths.ballast, { force: true }) };
}

function starve(pid: number | undefined, slack: number): Blow | undefined {
  if (pid === undefined) return undefined;
  const limit = (count: number): unknown => spawnSync('prlimit', [`--pid=${pid}`, `--nofile=${count}:`]);
  try {
    const open = new Set(readdirSync(`/proc/${pid}/fd`).map(Number));
    const free = Array.from({ length: descriptorLimit }, (_, number) => number).filter((number) => !open.has(number));
    limit(free[Math.floor(slack ** 2 * 5)] ?? 0);
  } catch {
    return undefined;
  }
  return { relieve: () => limit(descriptorLimit) };
}

const killAll = (isVictim: (one: Running) => boolean): Blow | undefined =>
  running().filter(isVictim).filter(kill).length > 0 ? {} : undefined;

/** Gives `undefined` while there is no victim, as before a new sandbox's host has started. */
export function strike({ fault, slack }: Attack, caller: Caller, sshd: Sshd | undefined): Blow | undefined {
  switch (fault) {
    case 'kill caller':
      caller.kill();
      return {};
    case 'kill host':
      return killAll(isHost);
    case 'kill gateway':
      return killAll(isGateway);
    case 'kill supervisor':
      return killAll(isSupervisor);
    case 'kill link':
      return killAll(isLink);
    case 'kill container':
      return killAll(isKeeper);
    case 'kill sshd':
      killAll(isSshd);
      return sshd && { atOnce: () => sshd.kill().then(sshd.restart) };
    case 'full disk':
      return fillDisk(slack);
    case 'caller descriptors':
      return starve(caller.pid, slack);
    case 'host descriptors':
      return starve(running().find(isHost)?.pid, slack);
    default:
      return undefined;
  }
}
