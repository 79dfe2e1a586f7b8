import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sshd } from '../../core/places/ssh/fixtures/sshd.ts';
import { type Call, Caller } from './caller/caller.ts';
import { type Journal, now, type Order, succeeded } from './journal.ts';
import { type Court, judge } from './oracle/judge.ts';
import { check, type History, inTime } from './oracle/verdict.ts';
import type { Plan } from './plan.ts';
import { isSshd, kill, type Running, running } from './processes.ts';
import { strike } from './strike.ts';
import { paths, providerOf } from './workload.ts';

export interface Outcome {
  readonly plan: Plan;
  readonly struck: boolean;
  /** How long the operation took, if it succeeded. */
  readonly tookMs?: number | undefined;
  readonly violation?: string | undefined;
}

/** Lets a test spoil the outcome before it is judged, and shorten the wait for what will never come. */
export type Meddler = (history: History, court: Court) => unknown;

const isDuring = ({ began, ended = Number.POSITIVE_INFINITY }: Journal, moment: number | undefined): boolean =>
  began !== undefined && moment !== undefined && began <= moment && moment < ended;

/** Runs trials one at a time, each with a new sandbox. */
export class Bench {
  readonly #sshd: Sshd;
  readonly #patienceMs: number;
  readonly #callers: Caller[] = [];

  constructor(sshd: Sshd, patienceMs: number) {
    this.#sshd = sshd;
    this.#patienceMs = patienceMs;
  }

  async trial(plan: Plan, delayMs: number, meddle?: Meddler): Promise<Outcome> {
    const calls: History['calls'][number][] = [];
    let [struck, violation]: [boolean, string?] = [false];
    try {
      await this.#require(plan, 'prepare', 0);
      if (plan.rival) await this.#require(plan, 'join', 1);
      const first = this.#call(plan, plan.operation, 0);
      calls.push({ operation: plan.operation, journal: first.journal });
      const disturb = async (): Promise<boolean> => {
        await first.begun;
        if (delayMs >= 1) await Promise.race([sleep(delayMs), first.over]);
        if (!plan.rival) return this.#strike(plan, first);
        const second = this.#call(plan, plan.rival, 1);
        calls.push({ operation: plan.rival, journal: second.journal });
        await Promise.all([first.over, second.over]);
        return isDuring(first.journal, second.journal.began);
      };
      struck = await inTime(this.#patienceMs, plan.operation, disturb());
      check(plan.fault !== undefined || succeeded(first.journal), 'wrong result', 'it failed with no fault');
      const court = {
        provider: providerOf(plan, this.#sshd.options),
        patience: { recoveryMs: this.#patienceMs, orphansMs: this.#patienceMs / 3 },
        strangers: () => this.#strangers(),
      };
      await meddle?.({ plan, calls }, court);
      await judge({ plan, calls }, court);
      for (const role of [0, 1] as const) if (this.#callers[role]?.usable) await this.#require(plan, 'release', role);
      for (const { crash } of this.#callers) check(crash === undefined, 'crash', `the caller died of ${crash}`);
    } catch (error) {
      const told = calls.map(({ operation, journal }) => `${operation}: ${journal.error?.message ?? 'no error'}`);
      violation = `${error instanceof Error ? error.message : error} (${told.join('; ')})`;
      for (const caller of this.#callers.splice(0)) caller.kill();
    }
    await this.#clear();
    const journal = calls[0]?.journal ?? {};
    const tookMs = succeeded(journal) ? (journal.ended ?? 0) - (journal.began ?? 0) : undefined;
    return { plan, struck, tookMs, violation };
  }

  /** A kill counts if it came before the call returned. A shortage counts only if the call failed of it. */
  async #strike(plan: Plan, { journal, over }: Call): Promise<boolean> {
    const caller = this.#caller(0);
    while (plan.fault && journal.ended === undefined && caller.usable) {
      const blow = strike(plan, caller, this.#sshd);
      const moment = now();
      if (blow) {
        await Promise.all([blow.atOnce?.(), over]);
        blow.relieve?.();
        if (blow.relieve) return !succeeded(journal) || (journal.ran?.exitCode ?? 7) !== 7;
        return isDuring(journal, moment);
      }
      await sleep(3);
    }
    await over;
    return false;
  }

  #caller(role: Order['role']): Caller {
    this.#callers[role] ??= new Caller();
    return this.#callers[role];
  }

  #call(plan: Plan, step: Order['step'], role: Order['role']): Call {
    return this.#caller(role).call({ step, plan, role, login: this.#sshd.options });
  }

  async #require(plan: Plan, step: Order['step'], role: Order['role']): Promise<void> {
    if (this.#callers[role]?.usable === false) this.#callers[role] = new Caller();
    const { journal, over } = this.#call(plan, step, role);
    await inTime(this.#patienceMs, step, over);
    check(succeeded(journal), 'unrecoverable', `${step}: ${journal.error?.message ?? this.#caller(role).crash}`);
  }

  #strangers(): Running[] {
    return running().filter((entry) => !isSshd(entry) && !this.#callers.some(({ pid }) => pid === entry.pid));
  }

  async #clear(): Promise<void> {
    while (this.#strangers().filter(kill).length > 0) await sleep(10);
    for (const path of [paths.store, paths.ballast]) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}
