import { expandGroup } from '../../gateway/host-groups.ts';
import { meansServer } from '../../gateway/widen.ts';

/** All that a host rule grants. Trust holds for these words, so a group that gains a host is asked about again. */
export function hostGrant(text: string): string {
  const rule = text.trim();
  if (rule.startsWith('@')) return `${rule} (${expandGroup(rule).join(', ')})`;
  return meansServer(rule) ? `${rule}, even on your own machine or network` : text;
}
