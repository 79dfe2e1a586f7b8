import { isIP } from 'node:net';
import type { NetworkPolicy } from '../support/generated/types.ts';

const joined = (one: readonly string[] = [], other: readonly string[]): string[] => [...new Set([...one, ...other])];

/** Nobody can register a name of one label, or one with these endings, so no stranger says where it leads. */
const privateName =
  /^([a-z][\w-]*|[\w.-]+\.(internal|intranet|private|corp|home|home\.arpa|lan|local|localdomain|localhost|test)\.?)$/i;

/**
 * Whether a person who admits this means one server, even a private one: an address or a private name, with a port.
 * An address counts only as it is usually written, so that whoever is asked to trust it sees what it is.
 */
export function meansServer(rule: string): boolean {
  const [, inBrackets, host = inBrackets ?? ''] = /^(?:\[(.+)\]|([^:]+)):\d+$/.exec(rule) ?? [];
  return isIP(host) !== 0 || privateName.test(host);
}

/** The policy that also admits these hosts, servers and address ranges. Only a range has a slash. */
export function widened(policy: NetworkPolicy | undefined, admitted: readonly string[]): NetworkPolicy {
  const [ranges, rules] = [admitted.filter((one) => one.includes('/')), admitted.filter((one) => !one.includes('/'))];
  const [servers, hosts] = [rules.filter(meansServer), rules.filter((rule) => !meansServer(rule))];
  const lists = {
    allowedCIDRs: joined(policy?.allowedCIDRs, ranges),
    ...(servers.length > 0 && { allowedServers: joined(policy?.allowedServers, servers) }),
  };
  if (policy?.mode === 'allow-all') return { ...policy, ...lists };
  return { ...policy, mode: 'custom', allowedHosts: joined(policy?.allowedHosts, hosts), ...lists };
}
