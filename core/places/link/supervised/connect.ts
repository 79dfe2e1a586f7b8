import { errAsync, okAsync } from 'neverthrow';
import { HostConnection, type HostConnectionOptions } from '../../../machine/host/client/connection.ts';
import type { Branch } from '../../../machine/host/wire/branches.ts';
import type { GatewayDoor } from '../../../supervisor/network/channel.ts';
import { GatewayClient } from '../../../supervisor/network/client.ts';
import { type Fallible, unwrap } from '../../../support/errors/result.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { begin } from '../../../support/events/channel.ts';
import type { Hello, Located } from '../../../support/generated/types.ts';
import type { Connection, Placement } from '../../../support/seam/driver.ts';
import { type FarSupervisor, onceMoreIfLost } from './far-supervisor.ts';

export interface Destination extends Pick<Hello, 'env' | 'graceMs' | 'looking'> {
  readonly far: FarSupervisor;
  readonly sandbox: Located;
  readonly placement: Pick<Placement, 'save'>;
  /** The host of escalated commands. */
  readonly unconfined: boolean;
}

const connectAttempts = 4;

function hostIsGone(branch: Branch): Fallible<never> {
  branch.destroy();
  return errAsync(new SandboxError('ConnectionLost', 'The sandbox’s host is not running.', { retryable: false }));
}

function gatewayDoor({ far, sandbox }: Destination): GatewayDoor {
  let words = '';
  return {
    async connect(start) {
      const [branch, { joined, lastWords }] = await unwrap(
        onceMoreIfLost(() => far.join((supervisor, id) => supervisor.reachGateway({ sandbox, branch: id, start }))),
      );
      words = lastWords;
      return joined ? branch : void branch.destroy();
    },
    lastWords: () => words,
  };
}

async function connectOnce(to: Destination, signal: AbortSignal | undefined): Promise<Connection> {
  const { far, sandbox, placement, unconfined, env, graceMs, looking } = to;
  const [first, { baseEnv, gateway, canLimit = false }] = await unwrap(
    far.join((supervisor, branch) => supervisor.reachHost({ sandbox, branch, unconfined, signal }), signal),
  );
  let current: Branch | undefined;
  // A reconnect starts no host, since a new one would not know the session.
  const dial: HostConnectionOptions['dial'] = (patience) =>
    (current === undefined
      ? okAsync(first)
      : far
          .join(
            (supervisor, branch) => supervisor.rejoinHost({ sandbox, branch, unconfined, signal: patience }),
            patience,
          )
          .andThen(([branch, joined]) => (joined ? okAsync(branch) : hostIsGone(branch)))
    ).andTee((branch) => {
      current = branch;
    });
  const connection = await unwrap(
    HostConnection.open({
      ...{ baseEnv, env, graceMs, looking, signal, dial },
      objection: () => current?.reason,
      onReconnect: () => begin({ type: 'reconnect', sandboxId: sandbox.record.id }),
    }),
  );
  if (gateway === undefined) return connection;
  const { jailed } = new GatewayClient({ door: gatewayDoor(to), facts: gateway, placement, connection });
  return { ...jailed, capabilities: { ...jailed.capabilities, limits: canLimit } };
}

/** Opens a session with a host behind the supervisor, which starts it if need be. */
export async function connect(to: Destination, signal: AbortSignal | undefined): Promise<Connection> {
  for (let tries = 1; ; tries += 1) {
    try {
      return await connectOnce(to, signal);
    } catch (error) {
      if (!SandboxError.isInstance(error) || error.code !== 'ConnectionLost') throw error;
      if (tries === connectAttempts)
        throw new SandboxError('Unavailable', `Cannot start the sandbox. ${error.message}`, { cause: error });
    }
  }
}
