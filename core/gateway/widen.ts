import type { NetworkPolicy } from '../support/generated/types.ts';

const joined = (one: readonly string[] = [], other: readonly string[]): string[] => [...new Set([...one, ...other])];

/** The policy that also admits these hosts and address ranges. Only a range has a slash. */
export function widened(policy: NetworkPolicy | undefined, admitted: readonly string[]): NetworkPolicy {
  const [ranges, hosts] = [admitted.filter((one) => one.includes('/')), admitted.filter((one) => !one.includes('/'))];
  const allowedCIDRs = joined(policy?.allowedCIDRs, ranges);
  if (policy?.mode === 'allow-all') return { ...policy, allowedCIDRs };
  return { ...policy, mode: 'custom', allowedHosts: joined(policy?.allowedHosts, hosts), allowedCIDRs };
}
