import { parseRange } from './addresses.ts';
import { expandGroup, groupNames } from './host-groups.ts';
import { matchesHost, normalizePattern } from './hosts.ts';

/** Hosts that are allowed. Without a port, they are allowed on every one. */
export interface HostRule {
  /** A normalised host, `*.` and a name, or `*`. */
  readonly pattern: string;
  readonly port?: number;
}

/** The rule of a denial whose host is allowed on other ports only. */
export const otherPortRule = 'port not allowed';

const readPattern = (text: string): string | undefined => (text === '*' ? text : normalizePattern(text));

/** An IPv6 address has a port only after brackets. */
const split = (text: string): string[] => /^(\[[^\]]*\]|[^:]*):([^:/]*)$/.exec(text)?.slice(1) ?? [text];

function parseRule(text: string): HostRule | undefined {
  const [host = '', digits] = split(text);
  const pattern = readPattern(host);
  if (pattern === undefined) return undefined;
  if (digits === undefined) return { pattern };
  const port = /^\d{1,5}$/.test(digits) ? Number(digits) : 0;
  return port >= 1 && port <= 65_535 ? { pattern, port } : undefined;
}

/** Reads a host or a pattern, with or without a port, or a group. Anything else gives no rule. */
export const parseRules = (text: string): HostRule[] => expandGroup(text).flatMap((one) => parseRule(one) ?? []);

/** Says what to write in place of a text that gives no rule. `ranges` names where those belong. */
export function ruleAdvice(text: string, ranges: string): string {
  if (text.startsWith('@')) return `The groups are ${groupNames.join(', ')}, and they take no port.`;
  if (parseRange(text) !== undefined) return `An address range belongs in ${ranges}.`;
  const [host = '', digits] = split(text);
  if (digits !== undefined && readPattern(host) !== undefined) return 'Its port must be one number from 1 to 65535.';
  return 'Write one such as "example.com", "*.example.com" or "example.com:443", with no scheme or path.';
}

/** With no port to ask about, a rule for any one port counts. */
const coversPort = (rule: HostRule, port: number | undefined): boolean =>
  rule.port === undefined || port === undefined || rule.port === port;

/** Whether the rule admits the host by its name, which `*` does not. */
export const namesHost = (rule: HostRule, host: string, port?: number): boolean =>
  coversPort(rule, port) && matchesHost(rule.pattern, host);

export const admitsHost = (rule: HostRule, host: string, port?: number): boolean =>
  rule.pattern === '*' ? coversPort(rule, port) : namesHost(rule, host, port);
