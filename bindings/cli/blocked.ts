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

export function blockedNotice({ host, needs, kind, rule }: Blocked, { forNew, allow }: Remedies): string {
  if (!isPlain(host)) return `Blocked ${host.slice(0, 64).replace(/[^\w.:-]/g, '?')}, which is not a host name.`;
  if (kind === 'denied') return `Blocked ${host}: ${rule.replace('deniedCIDRs', 'refused by --deny-cidr')}`;
  // A shell takes the brackets of an IPv6 address for a pattern.
  const flags = needs.map((need) => `--allow-host ${need.startsWith('[') ? `'${need}'` : need}`);
  const byFlags = `${forNew} ${flags.join(' ')}`;
  if (!allow) return `Blocked ${needs[0]}. To admit it, ${byFlags}`;
  return `Blocked ${needs[0]}. To admit it, run ${allow(needs)}.${forNew ? ` Next time, ${byFlags}` : ''}`;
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
