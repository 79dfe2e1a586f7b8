import { isIP, isIPv6 } from 'node:net';
import { normalizeAddress } from './addresses.ts';

/** Where a client asks to go. `host` is normalised: a lower-case ASCII name, or an address without brackets. */
export interface Target {
  readonly host: string;
  readonly port: number;
}

const bracketed = (host: string): string => (isIPv6(host) ? `[${host}]` : host);

/** One spelling for each host, whatever its case, trailing dot, script or number base. */
export function normalizeHost(text: string): string | undefined {
  const host = bracketed(text);
  // The URL parser would drop, decode or split at these, and so answer for another host than the one written.
  if (!/^(\[[\da-f:.]+\]|[^\s\p{Cc}/\\?#@:%[\]]+)$/iu.test(host)) return undefined;
  const name = URL.parse(`http://${host}`)?.hostname.replace(/^\[|\]$|\.$/g, '');
  if (name === undefined) return undefined;
  if (isIP(name) !== 0) return normalizeAddress(name);
  // The parser encodes some names to a form that it refuses to read.
  if (name.includes('xn--') && !URL.canParse(`http://${name}`)) return undefined;
  return name.length <= 253 && /^[\w-]{1,63}(\.[\w-]{1,63})*$/.test(name) ? name : undefined;
}

/** Reads `host:port`. */
export function parseTarget(authority: string, defaultPort?: number): Target | undefined {
  const [, name = '', digits] = /^(\[.*\]|[^:]*)(?::(\d{1,5}))?$/.exec(authority) ?? [];
  const host = normalizeHost(name);
  const port = digits === undefined ? defaultPort : Number(digits);
  return host === undefined || port === undefined || port < 1 || port > 65_535 ? undefined : { host, port };
}

export const formatTarget = ({ host, port }: Target, defaultPort?: number): string =>
  port === defaultPort ? bracketed(host) : `${bracketed(host)}:${port}`;

/** Normalises a host, or `*.` and a name. */
export function normalizePattern(text: string): string | undefined {
  if (!text.startsWith('*.')) return normalizeHost(text);
  const parent = normalizeHost(text.slice(2));
  return parent === undefined || isIP(parent) !== 0 ? undefined : `*.${parent}`;
}

/** `*.example.com` stands for names at any depth below `example.com`, and not for that name itself. */
export const matchesHost = (pattern: string, host: string): boolean =>
  pattern.startsWith('*.') ? host.endsWith(pattern.slice(1)) : pattern === host;

export const isLocalName = (host: string): boolean => host === 'localhost' || host.endsWith('.localhost');

export const hostAdvice = 'Write a name such as "example.com" or "*.example.com", with no scheme, port or path.';
