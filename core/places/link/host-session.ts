import { HostConnection, type HostConnectionOptions } from '../../machine/host/client/connection.ts';
import { attempt, unlessAborted } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { begin, type End } from '../../support/events/channel.ts';
import { type HostRoute, hostPipe, type RelayMode } from './host-pipe.ts';

const connectAttempts = 4;

export const hostDial =
  (route: HostRoute, mode: RelayMode): HostConnectionOptions['dial'] =>
  (signal) =>
    unlessAborted(
      attempt(() => hostPipe(route, mode, signal)),
      signal,
    );

/** Opens a session, and starts the host if need be. A reconnect starts none, since a new one would not know it. */
export async function hostSession(
  route: HostRoute,
  options: Omit<HostConnectionOptions, 'dial'>,
): Promise<HostConnection> {
  let mode: RelayMode = 'start';
  const dial: HostConnectionOptions['dial'] = (signal) => hostDial(route, mode)(signal);
  const onReconnect = (): End | undefined => begin({ type: 'reconnect', sandboxId: route.stored.record.id });
  // An idle host can exit just as it is called.
  for (let tries = 1; ; tries += 1) {
    const connection = await HostConnection.open({ ...options, dial, onReconnect });
    if (connection.isOk()) {
      mode = 'join';
      return connection.value;
    }
    const { error } = connection;
    if (error.code !== 'ConnectionLost') throw error;
    if (tries === connectAttempts) {
      throw new SandboxError('Unavailable', `Cannot start the sandbox. ${error.message}`, { cause: error });
    }
  }
}
