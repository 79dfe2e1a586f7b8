import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Provider, SandboxError } from '../../../core/index.ts';
import { now } from '../journal.ts';
import type { Running } from '../processes.ts';
import { paths, sleeper } from '../workload.ts';
import { checkFiles } from './files.ts';
import { recover } from './recovery.ts';
import { check, type History, inTime, successes, Violation } from './verdict.ts';

export interface Court {
  readonly provider: Provider;
  readonly patience: { recoveryMs: number; orphansMs: number };
  /** The processes that are neither a caller nor the SSH server. */
  strangers(): Running[];
}

/** A process that is on its way out gets time to go. */
async function checkNoOrphans({ strangers, patience }: Court): Promise<void> {
  for (const deadline = now() + patience.orphansMs; ; await sleep(20)) {
    const left = strangers();
    if (left.length === 0) return;
    check(now() < deadline, 'orphan', left.map(({ argv }) => argv.join(' ').slice(0, 150)).join('; '));
  }
}

/** Throws the first violation. Callers that survived still hold their handles. */
export async function judge(history: History, court: Court): Promise<void> {
  if (successes(history, 'stop', 'destroy') > 0 && history.plan.rival === undefined) {
    const sleepers = court.strangers().filter(({ argv }) => String(argv) === String(sleeper));
    check(sleepers.length === 0, 'orphan', 'a process outlived the stop');
  }
  checkFiles(history);
  await inTime(court.patience.recoveryMs, 'recovery', recover(history, court.provider)).catch((error) => {
    throw SandboxError.isInstance(error) ? new Violation('unrecoverable', error.message) : error;
  });
  const left = existsSync(paths.store) ? readdirSync(paths.store).filter((name) => !name.startsWith('.')) : [];
  check(left.length === 0, 'unrecoverable', `${left} holds an id, but is not listed`);
  await checkNoOrphans(court);
}
