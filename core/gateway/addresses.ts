import { isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

export interface Range {
  readonly text: string;
  readonly base: Address;
  readonly bits: number;
}

const nat64 = ipaddr.parseCIDR('64:ff9b::/96');
const globalUnicast = ipaddr.parseCIDR('2000::/3');

/** The one spelling of the address that a connection to `text` reaches. */
export function normalizeAddress(text: string): string | undefined {
  // A zone names an interface of this machine, which no rule speaks of.
  if (isIP(text) === 0 || text.includes('%')) return undefined;
  const address = ipaddr.process(text).toString();
  // The kernel takes the unspecified address to mean this machine.
  if (address === '0.0.0.0') return '127.0.0.1';
  return address === '::' ? '::1' : address;
}

/** Reads a CIDR, or a single address. */
export function parseRange(text: string): Range | undefined {
  const [, address = '', length] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const family = isIP(address);
  const width = family === 4 ? 32 : 128;
  const bits = length === undefined ? width : Number(length);
  if (family === 0 || bits > width) return undefined;
  const base = ipaddr.parse(address);
  if (base.range() === 'ipv4Mapped' && bits >= 96) return { text, base: ipaddr.process(address), bits: bits - 96 };
  return { text, base, bits };
}

/** Where a translator on the way would deliver a NAT64 or 6to4 address. Any other is its own destination. */
function destinationOf(address: Address): Address {
  if (address.kind() === 'ipv4') return address;
  const bytes = address.toByteArray();
  if (address.match(nat64)) return ipaddr.fromByteArray(bytes.slice(12));
  return address.range() === '6to4' ? ipaddr.fromByteArray(bytes.slice(2, 6)) : address;
}

const within = (address: Address, { base, bits }: Range): boolean =>
  address.kind() === base.kind() && address.match(base, bits);

/** Whether the range holds the address, or the IPv4 address that it stands for. */
export function contains(range: Range, address: string): boolean {
  const parsed = ipaddr.parse(address);
  return within(parsed, range) || within(destinationOf(parsed), range);
}

export function isPublic(address: string): boolean {
  const destination = destinationOf(ipaddr.parse(address));
  return destination.range() === 'unicast' && (destination.kind() === 'ipv4' || destination.match(globalUnicast));
}

export const isLoopback = (address: string): boolean => ipaddr.parse(address).range() === 'loopback';

export const ownAddresses = (): Range[] =>
  Object.values(networkInterfaces()).flatMap((entries = []) =>
    entries.flatMap(({ address }) => parseRange(address) ?? []),
  );
