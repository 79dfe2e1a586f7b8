import { okAsync } from 'neverthrow';
import { withoutGroups } from '../../gateway/host-groups.ts';
import { checkPolicy, requireOpenNetwork, withoutNetwork } from '../../sandbox/network.ts';
import { publicOnly } from '../../sandbox/preparing-network.ts';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CustomMachine, KnownCapabilities, NetworkPolicy } from '../../support/generated/types.ts';
import type { Connection, Placement } from '../../support/seam/driver.ts';
import { cannot } from '../owned/tenancy.ts';
import { theirs } from './theirs.ts';

export type NetworkControls = Pick<CustomMachine, 'setNetworkPolicy' | `${'set' | 'add'}RequestTransformations`>;

const closed: NetworkPolicy = { mode: 'deny-all' };

/** Adds what a machine does about its network to a connection, and puts the stored policy in force. */
export async function completeConnection(
  { name, known }: { name: string; known: KnownCapabilities },
  controls: NetworkControls,
  placement: Placement,
  connection: Connection,
): Promise<Connection> {
  const fail = (error: unknown): never => {
    connection.close(new SandboxError('Closed', 'The sandbox could not be opened.'));
    throw error;
  };
  if (known.ports && !connection.capabilities.ports) {
    const message = `The ${name} provider declares \`ports\`, but its machine has no \`connect\` and cannot run the host.`;
    fail(new SandboxError('InvalidInput', message));
  }
  const networkPolicy = controls.setNetworkPolicy !== undefined;
  const brokering = Boolean(controls.setRequestTransformations ?? controls.addRequestTransformations);
  if (!networkPolicy && !brokering) return connection;

  const call = (action: string, work: () => PromiseLike<unknown> | undefined): Fallible<void> =>
    attempt(async () => {
      connection.closed.throwIfAborted();
      await theirs(action, () => work() ?? Promise.reject(cannot(name, action)));
    });
  const enforce = (policy: NetworkPolicy): Fallible<void> =>
    networkPolicy
      ? checkPolicy(policy).andThen(() =>
          call('set the network policy', () => controls.setNetworkPolicy?.({ policy: withoutGroups(policy) })),
        )
      : requireOpenNetwork(name, policy);
  const noDenials = (): Fallible<never> => attempt(() => Promise.reject(cannot(name, 'report what it refused')));

  // A provider that never said that it has policies keeps the network that its own settings give.
  const first = placement.settings.network ?? (known.networkPolicy ? closed : undefined);
  if (first) await unwrap(enforce(first)).catch(fail);
  return {
    ...connection,
    capabilities: { ...connection.capabilities, networkPolicy, brokering },
    network: {
      missingSecrets: [],
      lend: (policy) => {
        if (!networkPolicy || (policy === publicOnly && !first))
          return requireOpenNetwork(name, policy).map(() => () => okAsync());
        return enforce(policy).map(() => () => enforce(placement.settings.network ?? closed));
      },
      operations: {
        ...withoutNetwork(name, ({ policy }) => enforce(policy).andThen(() => placement.save({ network: policy }))),
        listDenials: noDenials,
        watchDenials: noDenials,
        setRequestTransformations: ({ transformations }) =>
          call('replace request transformations', () => controls.setRequestTransformations?.({ transformations })),
        addRequestTransformations: ({ transformations }) =>
          call('add request transformations', () => controls.addRequestTransformations?.({ transformations })),
      },
    },
  };
}
