import type * as sandbay from '../../core/kit.ts';

/** Sandbay's policy, or one of the amends contract's tagged ones. */
export type NetworkPolicy = sandbay.NetworkPolicy | { readonly _tag: 'AllowAll' | 'DenyAll' };

const modes = { AllowAll: 'allow-all', DenyAll: 'deny-all' } as const;

export const toPolicy = (policy: NetworkPolicy): sandbay.NetworkPolicy =>
  '_tag' in policy ? { mode: modes[policy._tag] } : policy;
