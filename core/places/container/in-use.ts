import { HostConnection } from '../../machine/host/client/connection.ts';
import { isPreparing } from '../../sandbox/abandoned.ts';
import type { StoredSandbox } from '../../supervisor/store/store.ts';
import { disconnected } from '../../support/errors/endings.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { type Box, lookUp } from './box.ts';
import { rejoin } from './session.ts';

const patienceMs = 20_000;

/** Whether a sandbox has a caller or a process. It starts nothing, and is no use itself. */
export async function isInUse(
  stored: StoredSandbox,
  sighting: { readonly box: Box; readonly running: boolean } | undefined,
): Promise<boolean> {
  if (isPreparing(stored.record)) return true;
  if (!sighting?.running) return false;
  const { box } = sighting;
  const signal = AbortSignal.timeout(patienceMs);
  const hello = { env: {}, baseEnv: {}, graceMs: 0, looking: true };
  const opened = HostConnection.open({ ...hello, signal, dial: () => rejoin(box, stored, signal) });
  const answer = await opened.andThen(({ machine }) => machine.isInUse({ signal }));
  await opened.map((connection) => connection.close(disconnected()));
  if (answer.isOk()) return answer.value;
  if (signal.aborted) throw new SandboxError('Unavailable', 'Its host does not answer. Stop the sandbox.');
  if (answer.error.code !== 'ConnectionLost') throw answer.error;
  // It has no Node, or its host was killed and left commands running.
  const { isShellInUse } = await import('./shell-session.ts');
  return isShellInUse(box, stored).catch(async (error) => {
    if ((await lookUp(stored))?.running) throw error;
    return false;
  });
}
