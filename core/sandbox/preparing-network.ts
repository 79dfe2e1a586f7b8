import { attempt, type Fallible, unwrap } from '../errors/result.ts';
import type { NetworkPolicy, Sandbox, Template } from '../generated/types.ts';
import { networks } from './network.ts';

// In halves, since a range of all addresses stands for the public ones only.
export const everywhere: NetworkPolicy = {
  mode: 'custom',
  allowedHosts: ['*'],
  allowedCIDRs: ['0.0.0.0/1', '128.0.0.0/1', '::/1', '8000::/1'],
};

/**
 * Does `work` under the template's network. The sandbox's own policy is back when this returns, and
 * has closed the connections that it forbids. `sandbox` is the handle itself, not a view or a copy of it.
 */
export function whilePreparing<T>(sandbox: Sandbox, template: Template, work: () => Fallible<T>): Fallible<T> {
  const network = networks.get(sandbox);
  // Such a sandbox has one policy, and refuses any other.
  if (!network) {
    const policy = template.requireNetwork === false ? undefined : template.network;
    return policy ? sandbox.setNetworkPolicy({ policy }).andThen(work) : work();
  }
  return attempt(async () => {
    const takeBack = await unwrap(network.lend(template.network ?? everywhere));
    const outcome = await attempt(() => unwrap(work()));
    const restored = await takeBack();
    if (outcome.isErr()) throw outcome.error;
    if (restored.isErr()) throw restored.error;
    return outcome.value;
  });
}
