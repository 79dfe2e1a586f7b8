import type { SandboxPolicy } from '@tanstack/ai-sandbox';
import type { NetworkPolicy, Provider } from '../../core/kit.ts';

/**
 * A denial wins over the provider's own option. A stated one is passed even to a provider that will refuse it.
 * No connection can wait for an answer, so `ask` opens nothing.
 */
export function toNetwork(
  provider: Provider,
  policy: SandboxPolicy | undefined,
  own: NetworkPolicy | undefined,
): NetworkPolicy | undefined {
  const hasNetworkPolicy = provider.knownCapabilities.networkPolicy;
  const stated = policy?.capabilities?.network;
  if ((stated ?? (hasNetworkPolicy && policy?.default)) === 'deny') return { mode: 'deny-all' };
  if (own) return own;
  if (hasNetworkPolicy) return { mode: stated === 'allow' ? 'allow-all' : 'deny-all' };
  return undefined;
}
