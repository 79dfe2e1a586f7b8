import { setTimeout as sleep } from 'node:timers/promises';
import { ignore } from '../../support/errors/convert.ts';
import { unwrap } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { type Entry, entriesOf } from '../plan/entries.ts';
import { type Ports, readPorts } from '../plan/values.ts';
import { recallPlan, rememberPlan } from '../remembered.ts';
import { Claim } from './claim.ts';
import { openForward, openPort } from './open.ts';

export interface HeldPorts {
  /** Where each port is. */
  readonly notices: readonly string[];
  /** The ports close with the sandbox's handle. Call this after that, and another command takes them over. */
  release(): Promise<void>;
}

interface Passage {
  readonly claim: Claim;
  open(): Promise<string>;
}

const retryMs = 1000;

const passagesOf = (sandbox: Sandbox, { ports, forward }: Ports): Passage[] => [
  ...forward.map((port) => ({ claim: new Claim(sandbox, `in ${port}`), open: () => openForward(sandbox, port) })),
  ...ports.map((port) => ({ claim: new Claim(sandbox, `out ${port}`), open: () => openPort(sandbox, port) })),
];

const portEntries = async (sandbox: Sandbox): Promise<Entry[]> =>
  entriesOf((await recallPlan(sandbox))?.entries ?? [], 'ports', 'forward');

/** Where each port that a sandbox remembers is, if other commands hold them all. */
export async function heldElsewhere(sandbox: Sandbox): Promise<string[] | undefined> {
  const wanted = readPorts(await portEntries(sandbox));
  const notices = await Promise.all(passagesOf(sandbox, wanted).map(({ claim }) => claim.held()));
  return notices.every((notice) => notice !== undefined) ? notices.filter(Boolean) : undefined;
}

/**
 * Opens the ports that no other command holds, and takes the others over when their holders leave.
 * A port that cannot be opened is an error, or with `patient` is tried again and again.
 */
export async function holdPorts(sandbox: Sandbox, wanted: Ports, patient = false): Promise<HeldPorts> {
  const waiting = new Set(passagesOf(sandbox, wanted));
  const mine: Claim[] = [];
  const take = async (passage: Passage): Promise<string> => {
    const { claim } = passage;
    const others = await claim.held();
    if (others !== undefined || !(await claim.take())) return others ?? '';
    const notice = await passage.open().catch((error) => claim.release().then(() => Promise.reject(error)));
    waiting.delete(passage);
    mine.push(claim);
    await claim.say(notice);
    return notice;
  };
  const releasing = new AbortController();
  const standBy = async (): Promise<void> => {
    while (waiting.size > 0) {
      await sleep(retryMs, undefined, { signal: releasing.signal, ref: false });
      for (const passage of waiting) await take(passage).catch(ignore);
    }
  };
  let standing: Promise<unknown> | undefined;
  const release = async (): Promise<void> => {
    releasing.abort();
    await standing;
    await Promise.allSettled(mine.splice(0).map((claim) => claim.release()));
  };

  const notices: string[] = [];
  for (const passage of waiting) {
    const failed = (error: Error): Promise<string> | string =>
      patient ? error.message : release().then(() => Promise.reject(error));
    notices.push(await take(passage).catch(failed));
  }
  standing = standBy().catch(ignore);
  return { notices: notices.filter(Boolean), release };
}

/** Holds the ports that a kept sandbox remembers, and those in `given`. Once these are open, it remembers them too. */
export async function holdRemembered(sandbox: Sandbox, given: readonly Entry[], patient = false): Promise<HeldPorts> {
  const known = await portEntries(sandbox);
  const isKnown = (entry: Entry): boolean => known.some(({ key, text }) => key === entry.key && text === entry.text);
  const added = entriesOf(given, 'ports', 'forward').filter((entry) => !isKnown(entry));
  const held = await holdPorts(sandbox, readPorts([...known, ...added]), patient);
  const plan = added.length > 0 && (await recallPlan(sandbox));
  if (plan) await unwrap(rememberPlan(sandbox, { ...plan, entries: [...plan.entries, ...added] }).orTee(held.release));
  return held;
}
