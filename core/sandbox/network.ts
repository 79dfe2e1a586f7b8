import { errAsync, okAsync } from 'neverthrow';
import { attempt, type Fallible } from '../support/errors/result.ts';
import type { NetworkPolicy, Sandbox } from '../support/generated/types.ts';
import type { NetworkOperations } from '../support/seam/network.ts';
import { unsupported } from '../support/validation/guard.ts';

export const checkPolicy = (policy: NetworkPolicy): Fallible<void> =>
  attempt(async () => void (await import('../gateway/policy.ts')).compilePolicy(policy));

/** A sandbox that cannot enforce a policy can be asked only for the one that it has. */
export const requireOpenNetwork = (provider: string, policy: NetworkPolicy): Fallible<void> =>
  policy.mode === 'allow-all' && !policy.deniedCIDRs?.length
    ? okAsync()
    : errAsync(unsupported(provider, 'networkPolicy'));

export const withoutNetwork = (provider: string, setNetworkPolicy: Sandbox['setNetworkPolicy']): NetworkOperations => ({
  setNetworkPolicy,
  listDenials: () => errAsync(unsupported(provider, 'networkPolicy')),
  watchDenials: () => errAsync(unsupported(provider, 'networkPolicy')),
  setRequestTransformations: () => errAsync(unsupported(provider, 'brokering')),
  addRequestTransformations: () => errAsync(unsupported(provider, 'brokering')),
});
