import { setTimeout as sleep } from 'node:timers/promises';
import { stopped } from '../../../support/errors/endings.ts';
import type { Connection } from '../../../support/seam/driver.ts';
import { HostConnection, type HostConnectionOptions } from './connection.ts';

const patienceMs = 4000;

/** Has a host end its processes and exit, but does not wait for one that has hung. */
async function shutDown(connection: Connection, signal = AbortSignal.timeout(patienceMs)): Promise<void> {
  const hangUp = (): void => connection.close(stopped());
  signal.addEventListener('abort', hangUp);
  await connection.machine.shutdown();
  // The host hangs up on all of its callers at once, after it has told them how their processes ended.
  await sleep(patienceMs, undefined, { signal: connection.closed }).catch(() => {});
  hangUp();
}

/** The same for a caller that has no session. */
export async function askToShutDown(dial: HostConnectionOptions['dial'], thaw?: () => void): Promise<void> {
  const signal = AbortSignal.timeout(patienceMs);
  const connection = await HostConnection.open({ env: {}, baseEnv: {}, graceMs: 0, looking: true, signal, dial, thaw });
  if (connection.isOk()) await shutDown(connection.value, signal);
}
