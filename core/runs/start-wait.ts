import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Exit, Provider } from '../support/generated/types.ts';
import type { Entry } from './plan/entries.ts';
import { holdRemembered } from './ports/hold.ts';
import { hasStarter, reportToStarter } from './start-watcher.ts';
import { isRunning, programOf, waitForProgram } from './started.ts';

const outageMs = 60 * 60_000;

const isOutage = ({ code }: SandboxError): boolean => code === 'ConnectionLost' || code === 'Unavailable';

/** Only a sandbox that still runs is opened again: opening one that was stopped would wake it. */
async function runsAgain(provider: Provider, id: string): Promise<boolean> {
  const deadline = performance.now() + outageMs;
  for (let delayMs = 1000; performance.now() < deadline; delayMs = Math.min(delayMs * 2, 30_000)) {
    await sleep(delayMs);
    const listed = await provider.list();
    if (listed.isOk()) return listed.value.some((one) => one.id === id && one.status === 'running');
    if (!isOutage(listed.error)) break;
  }
  return false;
}

/** Waits for a sandbox's program, and holds its ports meanwhile. It outlasts a link that is down for up to an hour. */
export const waitWithPorts = (
  provider: Provider,
  id: string,
  given: readonly Entry[],
  onNotice: (notice: string) => void,
): Fallible<Exit | undefined> =>
  attempt(async () => {
    let hasOpened = false;
    const stay = async (): Promise<Exit | undefined> => {
      const sandbox = await unwrap(provider.resume({ id }));
      let release: (() => Promise<void>) | undefined;
      try {
        const isStarting = hasStarter();
        if (isStarting || isRunning(await unwrap(programOf(sandbox)))) {
          // After an outage, the lost session may hold a forwarded port for a while yet.
          const held = await holdRemembered(sandbox, given, !isStarting);
          release = held.release;
          for (const notice of held.notices) onNotice(notice);
          await reportToStarter({ notices: held.notices });
        }
        hasOpened = true;
        return await unwrap(programOf(sandbox).andThen((program) => waitForProgram(sandbox, program)));
      } finally {
        await sandbox[Symbol.asyncDispose]();
        await release?.();
      }
    };
    for (;;) {
      const stayed = await attempt(stay);
      if (stayed.isOk()) return stayed.value;
      await reportToStarter({ error: stayed.error });
      if (!hasOpened || !isOutage(stayed.error) || !(await runsAgain(provider, id))) throw stayed.error;
    }
  });
