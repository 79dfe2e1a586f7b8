import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Call, Caller } from './caller/caller.ts';
import type { Ground } from './grounds/ground.ts';
import { type Journal, now, type Order, succeeded } from './journal.ts';
import { type Court, checkAftermath, checkRecovery } from './oracle/judge.ts';
import { check, type History, inTime } from './oracle/verdict.ts';
import type { Outcome } from './outcome.ts';
import { isExchange, isShortage, type Plan } from './plan.ts';
import { isSshd, kill, type Running, running } from './processes.ts';
import { makeRepositories, workAsUser } from './repositories.ts';
import { strike } from './strike.ts';
import type { Timed, Timing } from './timing.ts';
import { paths, providerOf } from './workload.ts';

/** Lets a test spoil the outcome before it is judged, and shorten the wait for what will never come. */
export type Meddler = (history: History, court: Court) => unknown;

const isDuring = ({ began, ended = Number.POSITIVE_INFINITY }: Journal, moment: number | undefined): boolean =>
  began !== undefined && moment !== undefined && began <= moment && moment < ended;

async function untilDue({ begun, over }: Call, attack: Timed | undefined): Promise<void> {
  await begun;
  if (attack && attack.delayMs >= 1) await Promise.race([sleep(attack.delayMs), over]);
}

/** Runs trials one at a time, each with a new sandbox. */
export class Bench {
  readonly #ground: Ground;
  readonly #patienceMs: number;
  readonly #meddle: Meddler | undefined;
  readonly #callers: Caller[] = [];
  /** The processes of the ground itself. */
  readonly #residents = new Set(running().map(({ pid }) => pid));

  constructor(ground: Ground, patienceMs: number, meddle: Meddler | undefined) {
    this.#ground = ground;
    this.#patienceMs = patienceMs;
    this.#meddle = meddle;
  }

  async trial(plan: Plan, { first, second }: ReturnType<Timing['time']>): Promise<Outcome> {
    const calls: History['calls'][number][] = [];
    const history = { plan, calls, ground: this.#ground };
    let [struck, struckAgain, recoveryMs, violation]: [boolean, boolean, number?, string?] = [false, false];
    try {
      await this.#require(plan, 'prepare', 0);
      workAsUser(plan);
      if (plan.rival) await this.#require(plan, 'join', 1);
      const call = this.#call(plan, plan.operation, 0);
      calls.push({ operation: plan.operation, journal: call.journal });
      const disturb = async (): Promise<boolean> => {
        if (!plan.rival) return this.#strike(first, call, 0);
        await untilDue(call, first);
        const rival = this.#call(plan, plan.rival, 1);
        calls.push({ operation: plan.rival, journal: rival.journal });
        await Promise.all([call.over, rival.over]);
        return isDuring(call.journal, rival.journal.began);
      };
      struck = await inTime(this.#patienceMs, plan.operation, disturb());
      check(first !== undefined || succeeded(call.journal), 'wrong result', 'it failed with no fault');
      const court = {
        provider: providerOf(plan, this.#ground.sshd?.options),
        patience: { recoveryMs: this.#patienceMs, orphansMs: this.#patienceMs / 3 },
        strangers: () => this.#strangers(),
      };
      await this.#meddle?.(history, court);
      await checkAftermath(history, court);
      if (struck && second) {
        const recovery = this.#call(plan, 'recover', 2);
        struckAgain = await inTime(this.#patienceMs, 'the struck recovery', this.#strike(second, recovery, 2));
        // It repeats an exchange, so what it acknowledges must stand too.
        calls.push({ operation: isExchange(plan.operation) ? plan.operation : 'recover', journal: recovery.journal });
        if (plan.resumed) await checkAftermath(history, court);
      }
      // A kill or a rival that came after the call leaves nothing new to recover from.
      if (first && !struck && !isShortage(first.fault))
        await checkRecovery({ ...history, plan: { ...plan, resumed: false } }, court);
      else recoveryMs = await checkRecovery(history, court);
      for (const role of [0, 1, 2] as const)
        if (this.#callers[role]?.usable) await this.#require(plan, 'release', role);
      for (const caller of this.#callers) check(!caller?.crash, 'crash', `the caller died of ${caller?.crash}`);
    } catch (error) {
      const told = calls.map(({ operation, journal }) => `${operation}: ${journal.error?.message ?? 'no error'}`);
      violation = `${error instanceof Error ? error.message : error} (${told.join('; ')})`;
      for (const caller of this.#callers.splice(0)) caller?.kill();
    }
    await this.#clear(plan, violation !== undefined);
    const journal = calls[0]?.journal ?? {};
    const tookMs = succeeded(journal) ? (journal.ended ?? 0) - (journal.began ?? 0) : undefined;
    return { plan, struck, struckAgain, tookMs, recoveryMs, violation };
  }

  /** A kill counts if it came before the call returned. A shortage counts only if the call failed of it. */
  async #strike(attack: Timed | undefined, call: Call, role: Order['role']): Promise<boolean> {
    const [{ journal, over }, caller] = [call, this.#callers[role]];
    await untilDue(call, attack);
    while (attack && journal.ended === undefined && caller?.usable) {
      const blow = strike(attack, caller, this.#ground.sshd);
      const moment = now();
      if (blow) {
        await Promise.all([blow.atOnce?.(), over]);
        blow.relieve?.();
        if (blow.relieve) return !succeeded(journal) || (journal.ran?.exitCode ?? 7) !== 7;
        return isDuring(journal, moment);
      }
      await sleep(5);
    }
    await over;
    return false;
  }

  #call(plan: Plan, step: Order['step'], role: Order['role']): Call {
    // One that crashed stays, to be found out.
    const known = this.#callers[role];
    const caller = known?.usable || known?.crash ? known : new Caller();
    this.#callers[role] = caller;
    return caller.call({ step, plan, role, login: this.#ground.sshd?.options });
  }

  async #require(plan: Plan, step: Order['step'], role: Order['role']): Promise<void> {
    const { journal, over } = this.#call(plan, step, role);
    await inTime(this.#patienceMs, step, over);
    check(succeeded(journal), 'unrecoverable', `${step}: ${journal.error?.message ?? this.#callers[role]?.crash}`);
  }

  #strangers(): Running[] {
    const isKnown = (pid: number): boolean => this.#residents.has(pid) || this.#callers.some((one) => one.pid === pid);
    return running().filter((entry) => !isSshd(entry) && !isKnown(entry.pid));
  }

  async #clear({ operation }: Plan, isSpoiled: boolean): Promise<void> {
    this.#ground.clear(isSpoiled);
    while (this.#strangers().filter(kill).length > 0) await sleep(10);
    for (const path of [paths.store, paths.ballast, paths.state])
      rmSync(path, { recursive: true, force: true, maxRetries: 3 });
    if (isExchange(operation)) makeRepositories();
  }
}
