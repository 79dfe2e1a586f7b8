import { errAsync, okAsync } from 'neverthrow';
import { attempt, type Fallible } from '../errors/result.ts';
import type { Denial, NetworkPolicy, Sandbox } from '../generated/types.ts';
import { unsupported } from '../validation/guard.ts';

export type NetworkOperations = Pick<
  Sandbox,
  'setNetworkPolicy' | 'listDenials' | 'watchDenials' | 'setRequestTransformations' | 'addRequestTransformations'
>;

/** One handle's say over the network of its sandbox. */
export interface Network {
  readonly operations: NetworkOperations;
  readonly missingSecrets: readonly string[];
  /** Reports denials until the handle or the gateway is gone, and does not keep the process alive. */
  overhear?(onDenial: (denial: Denial) => void, onEnd: () => void): Fallible<void>;
  /** Puts a policy in force without storing it, until the function that this gives is called or the caller is gone. */
  lend(policy: NetworkPolicy): Fallible<() => Fallible<void>>;
}

export const networks = new WeakMap<Sandbox, Network>();

export const checkPolicy = (policy: NetworkPolicy): Fallible<void> =>
  attempt(async () => void (await import('../network/policy.ts')).compilePolicy(policy));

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
