import { setTimeout as sleep } from 'node:timers/promises';
import { type Provider, SandboxError } from '../../../core/index.ts';
import { now } from '../journal.ts';
import { isExchange } from '../plan.ts';
import { isClient, isLink, type Running } from '../processes.ts';
import { sleeper } from '../workload.ts';
import { checkExchange } from './exchanges.ts';
import { checkFiles } from './files.ts';
import { recover } from './recovery.ts';
import { check, type History, inTime, successes, Violation } from './verdict.ts';

export interface Court {
  readonly provider: Provider;
  readonly patience: { recoveryMs: number; orphansMs: number };
  /** The processes that are neither a caller nor the ground's own. */
  strangers(): Running[];
}

const commandLine = ({ argv }: Running): string => argv.join(' ').slice(0, 150);

/** What is on its way out gets time to go. */
async function checkGone({ patience }: Court, list: () => string[]): Promise<void> {
  for (let [deadline, pauseMs] = [now() + patience.orphansMs, 10]; ; pauseMs *= 1.3) {
    const left = list();
    if (left.length === 0) return;
    check(now() < deadline, 'orphan', left.join('; '));
    await sleep(pauseMs);
  }
}

/** Throws the first violation in what a fault has left. Callers that survived still hold their handles. */
export async function checkAftermath(history: History, court: Court): Promise<void> {
  const { operation, rival } = history.plan;
  if (successes(history, 'stop', 'destroy') > 0 && rival === undefined) {
    const sleepers = court.strangers().filter(({ argv }) => String(argv) === String(sleeper));
    check(sleepers.length === 0, 'orphan', 'a process outlived the stop');
  }
  await settle(court);
  checkFiles(history);
  if (isExchange(operation)) checkExchange(history, operation);
}

/** A `podman run` or a `kubectl create` goes on without its caller. */
const settle = (court: Court): Promise<void> =>
  checkGone(court, () => court.strangers().flatMap((one) => (isClient(one) && !isLink(one) ? commandLine(one) : [])));

/** Recovers, and throws if that fails or leaves anything. Gives the time that it took. */
export async function checkRecovery(history: History, court: Court): Promise<number> {
  await settle(court);
  const began = now();
  await inTime(court.patience.recoveryMs, 'recovery', recover(history, court.provider)).catch((error) => {
    throw SandboxError.isInstance(error) ? new Violation('unrecoverable', error.message) : error;
  });
  const tookMs = now() - began;
  await checkGone(court, history.ground.holdings);
  await checkGone(court, () => court.strangers().map(commandLine));
  return tookMs;
}
