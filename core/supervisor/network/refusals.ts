import { limits } from '../../../spec/limits.ts';
import { parseTarget } from '../../gateway/hosts.ts';
import { compilePolicy } from '../../gateway/policy.ts';
import type { Denial, Refusal } from '../../support/generated/types.ts';

const rule = 'deny-all, or no gateway';

/** Adds to a gateway's denials what the jail itself refused while none ran. */
export function withRefusals(denials: readonly Denial[], refusals: readonly Refusal[]): Denial[] {
  const closed = compilePolicy({ mode: 'deny-all' });
  const inside = refusals.flatMap(({ authority, count, lastAt }): Denial[] => {
    const target = parseTarget(authority, 80);
    if (!target || Number.isNaN(Date.parse(lastAt))) return [];
    const kind = closed.decide(target.host, undefined)?.kind ?? 'host';
    return [{ ...target, rule, kind, count, lastAt: new Date(lastAt).toISOString() }];
  });
  return [...inside, ...denials].sort((one, other) => one.lastAt.localeCompare(other.lastAt)).slice(-limits.denials);
}
