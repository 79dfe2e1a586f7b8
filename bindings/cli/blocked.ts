import { isIP } from 'node:net';
import type { Blocked } from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import { tell } from './terminal.ts';

const mostNotices = 20;

/** A program in the sandbox chose the name, so only a plain one is shown as it is, or offered for pasting. */
const isPlain = (host: string): boolean => /^\w[\w.-]{0,252}$/.test(host) || /^[\da-f.]*:[\da-f:.]+$/i.test(host);

/** `how` leads up to the flags. */
export function blockedNotice({ host, addresses, kind, rule }: Blocked, how: string): string {
  if (!isPlain(host)) return `Blocked ${host.slice(0, 64).replace(/[^\w.:-]/g, '?')}, which is not a host name.`;
  if (kind === 'denied') return `Blocked ${host}: ${rule.replace('deniedCIDRs', 'refused by --deny-cidr')}`;
  const ranges = addresses.filter(isIP).map((address) => `--allow-cidr ${address}/${isIP(address) === 4 ? 32 : 128}`);
  const unknown = kind === 'address' && ranges.length === 0 ? ['and --allow-cidr with its address'] : [];
  return `Blocked ${host}. To admit it, ${how} ${[...(isIP(host) ? [] : [`--allow-host ${host}`]), ...ranges, ...unknown].join(' ')}`;
}

/** Gives what tells of each blocked host, until there have been too many. It gives the words that it used. */
export function blockedTeller(args: Arguments, kept = false): (blocked: Blocked) => string | undefined {
  const add = args.value('network')?.toLowerCase() === 'deny-all' ? 'replace --network deny-all with' : 'add';
  let count = 0;
  return (blocked) => {
    count += 1;
    if (count > mostNotices + 1) return undefined;
    const notice =
      count > mostNotices
        ? 'More hosts were blocked. --verbose names them all.'
        : blockedNotice(blocked, kept ? 'create the sandbox with' : add);
    tell(notice);
    return notice;
  };
}
