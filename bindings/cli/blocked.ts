import { isIP } from 'node:net';
import type { Denial } from '../../core/index.ts';
import { tell } from './terminal.ts';

const mostLines = 20;

/** A program in the sandbox chose the name, so only a plain one is shown as it is, or offered for pasting. */
const isPlain = (host: string): boolean => /^\w[\w.-]{0,252}$/.test(host) || /^[\da-f.]*:[\da-f:.]+$/i.test(host);

function remedy({ host, address, kind, rule }: Denial): string {
  if (kind === 'denied') return rule.replace('deniedCIDRs', 'refused by --deny-cidr');
  const target = kind === 'address' ? (address ?? host) : host;
  if (!isPlain(target)) return 'not a host name';
  if (isIP(target)) return `--allow-cidr ${target}/${isIP(target) === 4 ? 32 : 128}`;
  return kind === 'host' ? `--allow-host ${target}` : '--allow-cidr with its address';
}

/** Tells which hosts were blocked, and the flag that would admit each. Nothing, if none was. */
export function blockedNotice(denials: readonly Denial[], kept: boolean): string | undefined {
  const shown = (host: string): string => (isPlain(host) ? host : host.slice(0, 64).replace(/[^\w.:-]/g, '?'));
  const lines = [...new Set(denials.map((denial) => `  ${shown(denial.host)}: ${remedy(denial)}`))];
  if (lines.length === 0) return undefined;
  const more = lines.length > mostLines ? [`  and ${lines.length - mostLines} more`] : [];
  const heading = `These hosts were blocked. To admit one, ${kept ? 'create the sandbox with' : 'add'} its flag:`;
  return [heading, ...lines.slice(0, mostLines), ...more].join('\n');
}

export function tellBlocked(denials: readonly Denial[], kept = false): void {
  const notice = blockedNotice(denials, kept);
  if (notice) tell(notice);
}
