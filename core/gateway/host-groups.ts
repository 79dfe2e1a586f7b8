import { hostGroups } from '../../spec/host-groups.ts';
import type { NetworkPolicy } from '../support/generated/types.ts';

export const groupNames: readonly string[] = Object.keys(hostGroups);

/** The hosts of a group. Any other text stands for itself. */
export const expandGroup = (text: string): readonly string[] =>
  (text.startsWith('@') && hostGroups[text.toLowerCase()]?.hosts) || [text];

/** For a provider that enforces the policy itself, and knows no groups. */
export const withoutGroups = (policy: NetworkPolicy): NetworkPolicy =>
  policy.allowedHosts ? { ...policy, allowedHosts: policy.allowedHosts.flatMap(expandGroup) } : policy;

/** Whether a policy without groups holds a rule for one port. */
export const hasPortRules = ({ allowedHosts = [], allowedServers = [] }: NetworkPolicy): boolean =>
  [...allowedHosts, ...allowedServers].some((rule) => /^(\[.*\]|[^:]*):\d+$/.test(rule));
