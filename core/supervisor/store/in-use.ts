import { okAsync } from 'neverthrow';
import { HostConnection } from '../../machine/host/client/connection.ts';
import { processTable } from '../../machine/host/processes/table.ts';
import { thawing } from '../../machine/host/processes/thaw.ts';
import { markerName } from '../../machine/host/processes/tree.ts';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { disconnected } from '../../support/errors/endings.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { type StoredSandbox, unconfinedSide } from './store.ts';

const patienceMs = 10_000;

/** Gives `undefined` where no host runs. */
async function askHost(token: string): Promise<boolean | undefined> {
  const socket = await new HostSocket(token).connect();
  if (!socket) return undefined;
  const signal = AbortSignal.timeout(patienceMs);
  const hello = { env: {}, baseEnv: {}, graceMs: 0, looking: true };
  const opened = HostConnection.open({ ...hello, signal, thaw: thawing(token), dial: () => okAsync(socket) });
  const answer = await opened.andThen(({ machine }) => machine.isInUse({ signal }));
  await opened.map((connection) => connection.close(disconnected()));
  if (answer.isOk()) return answer.value;
  if (signal.aborted) throw new SandboxError('Unavailable', 'Its host does not answer. Stop the sandbox.');
  // An idle host can exit just as it is called.
  if (answer.error.code !== 'ConnectionLost') throw answer.error;
  return undefined;
}

/** The commands of a host that was killed run on. */
const hasOrphans = async (token: string): Promise<boolean> =>
  (await processTable()).some((entry) => !entry.zombie && (entry.variable(markerName(token)) ?? 'host') !== 'host');

/** Whether a sandbox has a caller or a process, in its jail or escalated. It starts nothing, and is no use itself. */
export async function isInUse(sandbox: StoredSandbox): Promise<boolean> {
  for (const { token } of sandbox.record.walls ? [sandbox, unconfinedSide(sandbox)] : [sandbox])
    if ((await askHost(token)) ?? (await hasOrphans(token))) return true;
  return false;
}
