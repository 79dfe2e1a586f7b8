import { isIP } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { contains, parseRange } from '../addresses.ts';
import { matchesHost, normalizeHost, parseTarget, type Target } from '../hosts.ts';
import { Refusal } from '../refusal.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface UpstreamProxy extends Target {
  readonly protocol: 'http' | 'https' | 'socks';
  readonly credentials: { readonly user: string; readonly password: string } | undefined;
}

const protocols: Readonly<Record<string, readonly [UpstreamProxy['protocol'], port: number]>> = {
  'http:': ['http', 80],
  'https:': ['https', 443],
  'socks:': ['socks', 1080],
  'socks5:': ['socks', 1080],
  'socks5h:': ['socks', 1080],
};

const read = (env: Environment, name: string): string => (env[name.toLowerCase()] || env[name] || '').trim();

/** Reads an entry of NO_PROXY: `*`, a range, or a host and what is below it, perhaps with a port. */
function exempts(entry: string, { host, port }: Target, addresses: readonly string[]): boolean {
  if (entry === '*') return true;
  const range = parseRange(entry);
  if (range !== undefined) return addresses.some((address) => contains(range, address));
  const exempt = parseTarget(entry.replace(/^\*?\./, ''), port);
  return exempt?.port === port && (exempt.host === host || (isIP(host) === 0 && matchesHost(`*.${exempt.host}`, host)));
}

/** The caller's own proxy for a target, if it has one. */
export function proxyFor(
  env: Environment,
  scheme: 'http' | 'https',
  target: Target,
  addresses: readonly string[],
): UpstreamProxy | undefined {
  const variable = [`${scheme.toUpperCase()}_PROXY`, 'ALL_PROXY'].find((name) => read(env, name) !== '');
  if (variable === undefined) return undefined;
  const exemptions = read(env, 'NO_PROXY').split(/[\s,]+/);
  if (exemptions.some((entry) => exempts(entry, target, addresses))) return undefined;

  const text = read(env, variable);
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  const known = protocols[url?.protocol ?? ''];
  const host = normalizeHost(url?.hostname ?? '');
  if (url === null || known === undefined || host === undefined) {
    throw new Refusal(502, `${variable}, outside the sandbox, is not an http://, https:// or socks5:// URL.`);
  }
  const credentials = { user: percentDecode(url.username), password: percentDecode(url.password) };
  return {
    protocol: known[0],
    host,
    port: Number(url.port || known[1]),
    credentials: url.username ? credentials : undefined,
  };
}

export function proxyHeaders({ credentials }: UpstreamProxy): Record<string, string> {
  if (credentials === undefined) return {};
  return {
    'Proxy-Authorization': `Basic ${Buffer.from(`${credentials.user}:${credentials.password}`).toString('base64')}`,
  };
}
