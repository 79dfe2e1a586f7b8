import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fromWire, toWire } from '../machine/host/wire/errors.ts';
import { toSandboxError } from '../support/errors/convert.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { WireError } from '../support/generated/types.ts';

const patienceMs = 30_000;

const marker = 'SANDBAY_WATCHER';

/** A user's own program may start `sandbay wait` with a channel too, and would never answer on it. */
export const hasStarter = (): boolean => process.connected === true && process.env[marker] !== undefined;

interface Report {
  readonly notices?: readonly string[];
  readonly error?: WireError;
}

export interface Watcher {
  /** Resolves once it holds the sandbox's ports, with where they are. */
  ports(): Promise<readonly string[]>;
  /** Lets it wait for the program. It resolves once that has the sandbox open: later, it could wake a stopped one. */
  leave(): Promise<void>;
}

/**
 * Starts `sandbay wait` in the background. That holds the sandbox's ports, and tells listings of the program's end
 * when nobody is attached. It comes before the program, which may connect to a forwarded port at once.
 */
export function startWatcher(command: string, operands: readonly string[]): Watcher {
  const watcher = spawn(process.execPath, [command, 'wait', ...operands], {
    detached: true,
    env: { ...process.env, [marker]: '1' },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  watcher.unref();
  const silence: Report = {
    error: toWire(new SandboxError('Unavailable', 'The background process that holds the ports did not start.')),
  };
  const report = new Promise<Report>((resolve) => {
    watcher.once('message', (message: Report) => resolve(message));
    for (const event of ['disconnect', 'error']) watcher.on(event, () => resolve(silence));
    void sleep(patienceMs, silence, { ref: false }).then(resolve);
  });
  return {
    async ports() {
      const { notices = [], error } = await report;
      if (error) throw fromWire(error);
      return notices;
    },
    async leave() {
      await report;
      if (watcher.connected) watcher.disconnect();
    },
  };
}

/** The watcher's side: tells whoever started it how the opening went, and waits until that lets go. */
export async function reportToStarter(outcome: { notices: readonly string[] } | { error: unknown }): Promise<void> {
  if (!hasStarter()) return;
  const report: Report = 'error' in outcome ? { error: toWire(toSandboxError(outcome.error)) } : outcome;
  await new Promise((resolve) => process.once('disconnect', resolve).send?.(report, () => {}));
}
