import { isIP } from 'node:net';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { NetworkPolicy } from '../support/generated/types.ts';
import { contains, isPublic, ownAddresses, parseRange, type Range } from './addresses.ts';
import { formatTarget, hostAdvice, isLocalName, matchesHost, normalizePattern, parseTarget } from './hosts.ts';

/** Why a policy says no. */
export interface Objection {
  readonly rule: string;
  /** What would admit it: an allowed host, only an allowed CIDR, or nothing. */
  readonly kind: 'host' | 'address' | 'denied';
}

/** Takes normalised hosts and addresses. Each method answers `undefined` where it has no objection. */
export interface Policy {
  /** Asked before a name is looked up, since a lookup itself carries data out. */
  beforeLookup(name: string, port?: number): Objection | undefined;
  /** Asked of a connection. It has no `address` when only an upstream proxy learns it. */
  decide(host: string, address: string | undefined, port?: number): Objection | undefined;
  /** Whether the host is allowed as such, and not merely for where it resolves to. */
  names(host: string, port?: number): boolean;
}

type List = Exclude<keyof NetworkPolicy, 'mode'>;

const invalid = (field: List, message: string): SandboxError =>
  new SandboxError('InvalidInput', message, { details: { field } });

function checkLists(policy: NetworkPolicy): void {
  const senseless: Record<NetworkPolicy['mode'], List[]> = {
    'deny-all': ['allowedHosts', 'allowedCIDRs', 'allowedServers', 'deniedCIDRs'],
    'allow-all': ['allowedHosts'],
    custom: [],
  };
  const list = senseless[policy.mode].find((name) => policy[name]?.length);
  if (list !== undefined) {
    throw invalid(list, `${list} has no effect with the mode "${policy.mode}". Leave it out, or use "custom".`);
  }
  if (policy.mode === 'custom' && !(policy.allowedHosts ?? policy.allowedCIDRs ?? policy.allowedServers)) {
    throw invalid(
      'allowedHosts',
      'The mode "custom" needs allowedHosts or allowedCIDRs, or else allowedServers. To refuse only some ranges, use "allow-all" with deniedCIDRs.',
    );
  }
}

function readHost(text: string): string {
  const pattern = text === '*' ? text : normalizePattern(text);
  if (pattern !== undefined) return pattern;
  const advice = parseRange(text) === undefined ? hostAdvice : 'An address range belongs in allowedCIDRs.';
  throw invalid('allowedHosts', `allowedHosts holds ${JSON.stringify(text)}, which is not a host. ${advice}`);
}

function readServer(text: string): string {
  const target = parseTarget(text);
  if (target !== undefined) return formatTarget(target);
  throw invalid(
    'allowedServers',
    `allowedServers holds ${JSON.stringify(text)}, which is not a host with a port. Write one such as "npm.example.com:443".`,
  );
}

const readRanges = (policy: NetworkPolicy, list: List): Range[] =>
  (policy[list] ?? []).map((text) => {
    const range = parseRange(text);
    if (range !== undefined) return range;
    throw invalid(
      list,
      `${list} holds ${JSON.stringify(text)}, which is not an address range. Write one such as "10.0.0.0/8" or "fd00::/8".`,
    );
  });

/** `own` gives this machine's addresses, which can change while a policy is in force. */
export function compilePolicy(policy: NetworkPolicy, own: () => readonly Range[] = ownAddresses): Policy {
  checkLists(policy);
  const hosts = policy.mode === 'allow-all' ? ['*'] : (policy.allowedHosts ?? []).map(readHost);
  const allowed = readRanges(policy, 'allowedCIDRs');
  const denied = readRanges(policy, 'deniedCIDRs');
  const servers = new Set(policy.allowedServers?.map(readServer));

  const isServer = (host: string, port: number | undefined): boolean =>
    port !== undefined && servers.has(formatTarget({ host, port }));
  const lists = (host: string): boolean => hosts.some((pattern) => matchesHost(pattern, host));
  const names = (host: string): boolean => hosts.includes('*') || lists(host);
  const objection = (isPrivate: boolean): Objection => {
    const kind = isPrivate ? 'address' : 'host';
    if (policy.mode === 'deny-all') return { rule: 'deny-all', kind };
    return { rule: isPrivate ? 'private address' : 'not in allowedHosts', kind };
  };

  function decideByName(host: string, granted: boolean): Objection | undefined {
    if (isLocalName(host)) return objection(true);
    if (!granted && !names(host)) return objection(false);
    if (denied.length > 0) return { rule: 'deniedCIDRs cannot be checked through the upstream proxy', kind: 'denied' };
    // A proxy completes a name without a dot to one of its own network.
    return granted || host.includes('.') || lists(host) ? undefined : { rule: 'private name', kind: 'host' };
  }

  function decideByAddress(host: string, address: string, granted: boolean): Objection | undefined {
    const denial = denied.find((range) => contains(range, address));
    if (denial !== undefined) return { rule: `deniedCIDRs ${denial.text}`, kind: 'denied' };
    if (granted) return undefined;
    // A public address of this machine leads to the same services as loopback, and past its firewall.
    const isPrivate = !isPublic(address) || own().some((range) => contains(range, address));
    // Who writes 0.0.0.0/0 means the internet, not this machine and its neighbours.
    if (allowed.some((range) => contains(range, address) && !(isPrivate && range.bits === 0))) return undefined;
    return !isPrivate && names(host) ? undefined : objection(isPrivate);
  }

  function beforeLookup(name: string, port?: number): Objection | undefined {
    if (isServer(name, port)) return undefined;
    // Where the whole internet is allowed, a lookup gives nothing more away.
    if (names(name) || allowed.some(({ bits }) => bits === 0)) return undefined;
    if (name !== 'localhost') return objection(false);
    return allowed.length > 0 ? undefined : objection(true);
  }

  return {
    names: (host, port) => names(host) || isServer(host, port),
    beforeLookup,
    decide(host, address, port) {
      const granted = isServer(host, port);
      if (isIP(host) !== 0) return decideByAddress(host, address ?? host, granted);
      if (address === undefined) return decideByName(host, granted);
      return decideByAddress(host, address, granted) ?? beforeLookup(host, port);
    },
  };
}
