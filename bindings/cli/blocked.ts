import { isIP } from 'node:net';
import type { Blocked } from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import { suggest } from './providers.ts';
import { tell } from './terminal.ts';

const mostNotices = 20;

/** A program in the sandbox chose the name, so only a plain one is shown as it is, or offered for pasting. */
const isPlain = (host: string): boolean => /^\w[\w.-]{0,252}$/.test(host) || /^[\da-f.]*:[\da-f:.]+$/i.test(host);

/** `forNew` leads up to the flags for a new sandbox, and `allow` gives the command for this one. */
interface Remedies {
  readonly forNew?: string | undefined;
  readonly allow?: ((targets: readonly string[]) => string) | undefined;
}

export function blockedNotice({ host, addresses, kind, rule }: Blocked, { forNew, allow }: Remedies): string {
  if (!isPlain(host)) return `Blocked ${host.slice(0, 64).replace(/[^\w.:-]/g, '?')}, which is not a host name.`;
  if (kind === 'denied') return `Blocked ${host}: ${rule.replace('deniedCIDRs', 'refused by --deny-cidr')}`;
  const hosts = isIP(host) ? [] : [host];
  const ranges = addresses.filter(isIP).map((address) => `${address}/${isIP(address) === 4 ? 32 : 128}`);
  const isUnknown = kind === 'address' && ranges.length === 0;
  const flags = [...hosts.map((name) => `--allow-host ${name}`), ...ranges.map((range) => `--allow-cidr ${range}`)];
  const byFlags = `${forNew} ${flags.join(' ')}${isUnknown ? ' and --allow-cidr with its address' : ''}`;
  if (!allow) return `Blocked ${host}. To admit it, ${byFlags}`;
  const now = `run ${allow([...hosts, ...ranges])}${isUnknown ? ' with its address after the name' : ''}`;
  return `Blocked ${host}. To admit it, ${now}.${forNew ? ` Next time, ${byFlags}` : ''}`;
}

/** Gives what tells of each blocked host, until there have been too many. It gives the words that it used. */
export function blockedTeller(args: Arguments, kept = false): (blocked: Blocked) => string | undefined {
  const add = args.value('network')?.toLowerCase() === 'deny-all' ? 'replace --network deny-all with' : 'add';
  let count = 0;
  return (blocked) => {
    count += 1;
    if (count > mostNotices + 1) return undefined;
    const { sandboxId } = blocked;
    const allow: Remedies['allow'] = sandboxId ? (targets) => suggest(args, 'allow', sandboxId, ...targets) : undefined;
    const notice =
      count > mostNotices
        ? 'More hosts were blocked. --verbose names them all.'
        : blockedNotice(blocked, { allow, forNew: kept ? undefined : add });
    tell(notice);
    return notice;
  };
}
