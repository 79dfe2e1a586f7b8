import type { Fallible } from '../errors/result.ts';
import type { Denial, NetworkPolicy, Sandbox } from '../generated/types.ts';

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
  /** Adds hosts and address ranges to the stored policy, as that is at the moment of writing. */
  admit?(admitted: readonly string[]): Fallible<void>;
  /** Puts a policy in force without storing it, until the function that this gives is called or the caller is gone. */
  lend(policy: NetworkPolicy): Fallible<() => Fallible<void>>;
}
