import { okAsync } from 'neverthrow';
import type { Registries } from '../gateway/registries/index.ts';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { NetworkPolicy, Sandbox, Template } from '../support/generated/types.ts';
import type { Driver } from '../support/seam/driver.ts';
import { internalsOf } from '../workspace/internals.ts';

/** The default where the gateway is someone else's, whose private addresses are not the user's. */
export const publicOnly: NetworkPolicy = { mode: 'allow-all' };

/** The user's registries, for a template that names no network and whose gateway is Sandbay's own. */
export const defaultRegistries = ({ hasGateway }: Driver, { network }: Template): Fallible<Registries | undefined> =>
  network || !hasGateway
    ? okAsync(undefined)
    : attempt(() => import('../gateway/registries/index.ts')).andThen(({ userRegistries }) => userRegistries());

/**
 * Does `work` under the template's network. The sandbox's own policy is back when this returns, and
 * has closed the connections that it forbids. A policy that `work` sets is the sandbox's own from then on.
 */
export function whilePreparing<T>(
  sandbox: Sandbox,
  policy: NetworkPolicy | undefined,
  registries: Registries | undefined,
  work: () => Fallible<T>,
): Fallible<T> {
  const { network } = internalsOf(sandbox);
  // Such a sandbox has one policy, and refuses any other.
  if (!network) return policy ? sandbox.setNetworkPolicy({ policy }).andThen(work) : work();
  return attempt(async () => {
    const takeBack = await unwrap(network.lend(policy ?? registries?.network ?? publicOnly));
    const outcome = await attempt(() => unwrap(registries?.whileInstalled(sandbox, work) ?? work()));
    const restored = await takeBack();
    // Work that has lost its network fails for that reason.
    if (restored.isErr() && (outcome.isOk() || outcome.error.code !== 'Aborted')) throw restored.error;
    if (outcome.isErr()) throw outcome.error;
    return outcome.value;
  });
}
