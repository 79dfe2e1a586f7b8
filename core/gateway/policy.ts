import { isIP } from 'node:net';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { NetworkPolicy } from '../support/generated/types.ts';
import { contains, isPublic, ownAddresses, parseRange, type Range } from './addresses.ts';
import { admitsHost, type HostRule, namesHost, otherPortRule, parseRules, ruleAdvice } from './host-rules.ts';
import { isLocalName, parseTarget } from './hosts.ts';

/** Why a policy says no. */
export interface Objection {
  readonly rule: string;
  /** What would admit it: an allowed host, only an allowed CIDR, or nothing. */
  readonly kind: 'host' | 'address' | 'denied';
}

/** Takes normalised hosts and addresses. Each method answers `undefined` where it has no objection. */
export interface Policy {
  /** Asked before a name is looked up, since a lookup itself carries data out. With no port, any one counts. */
  beforeLookup(name: string, port?: number): Objection | undefined;
  /** Asked of a connection. It has no `address` when only an upstream proxy learns it. */
  decide(host: string, address: string | undefined, port?: number): Objection | undefined;
  /** Whether the host is allowed as such, and not merely for where it resolves to. With no port, any one counts. */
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

function readHost(text: string): HostRule[] {
  const rules = parseRules(text);
  if (rules.length > 0) return rules;
  const advice = ruleAdvice(text, 'allowedCIDRs');
  throw invalid('allowedHosts', `allowedHosts holds ${JSON.stringify(text)}, which is not usable. ${advice}`);
}

function readServer(text: string): HostRule {
  const target = parseTarget(text);
  if (target !== undefined) return { pattern: target.host, port: target.port };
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
  const hosts = (policy.mode === 'allow-all' ? ['*'] : (policy.allowedHosts ?? [])).flatMap(readHost);
  const allowed = readRanges(policy, 'allowedCIDRs');
  const denied = readRanges(policy, 'deniedCIDRs');
  const servers = (policy.allowedServers ?? []).map(readServer);

  const isServer = (host: string, port?: number): boolean => servers.some((rule) => namesHost(rule, host, port));
  const lists = (host: string, port: number): boolean => hosts.some((rule) => namesHost(rule, host, port));
  const names = (host: string, port?: number): boolean =>
    hosts.some((rule) => admitsHost(rule, host, port)) || isServer(host, port);
  const objection = (host: string, isPrivate: boolean): Objection => {
    const kind = isPrivate ? 'address' : 'host';
    if (policy.mode === 'deny-all') return { rule: 'deny-all', kind };
    if (isPrivate) return { rule: 'private address', kind };
    return { rule: names(host) ? otherPortRule : 'not in allowedHosts', kind };
  };

  function decideByName(host: string, port: number): Objection | undefined {
    if (isLocalName(host)) return objection(host, true);
    if (!names(host, port)) return objection(host, false);
    if (denied.length > 0) return { rule: 'deniedCIDRs cannot be checked through the upstream proxy', kind: 'denied' };
    // A proxy completes a name without a dot to one of its own network.
    const isMeant = host.includes('.') || lists(host, port) || isServer(host, port);
    return isMeant ? undefined : { rule: 'private name', kind: 'host' };
  }

  function decideByAddress(host: string, address: string, port: number): Objection | undefined {
    const denial = denied.find((range) => contains(range, address));
    if (denial !== undefined) return { rule: `deniedCIDRs ${denial.text}`, kind: 'denied' };
    if (isServer(host, port) || isServer(address, port)) return undefined;
    // A public address of this machine leads to the same services as loopback, and past its firewall.
    const isPrivate = !isPublic(address) || own().some((range) => contains(range, address));
    // Who writes 0.0.0.0/0 means the internet, not this machine and its neighbours.
    if (allowed.some((range) => contains(range, address) && !(isPrivate && range.bits === 0))) return undefined;
    return !isPrivate && names(host, port) ? undefined : objection(host, isPrivate);
  }

  function beforeLookup(name: string, port?: number): Objection | undefined {
    // Where the whole internet is allowed, a lookup gives nothing more away.
    if (names(name, port) || allowed.some(({ bits }) => bits === 0)) return undefined;
    if (name !== 'localhost') return objection(name, false);
    return allowed.length > 0 ? undefined : objection(name, true);
  }

  return {
    names,
    beforeLookup,
    // No rule has the port 0, so a connection whose port is unknown passes only those that have none.
    decide(host, address, port = 0) {
      if (isIP(host) !== 0) return decideByAddress(host, address ?? host, port);
      if (address === undefined) return decideByName(host, port);
      return decideByAddress(host, address, port) ?? beforeLookup(host, port);
    },
  };
}
