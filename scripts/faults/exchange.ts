import { type Checkout, type Provider, unwrap } from '../../core/index.ts';
import { apply } from '../../core/runs/apply/apply.ts';
import type { Journal } from './journal.ts';
import type { Exchange } from './plan.ts';
import { branch, ids, paths } from './workload.ts';

/** Gives what the call has acknowledged. */
export async function exchange(operation: Exchange, provider: Provider, checkout: Checkout): Promise<Journal> {
  if (operation === 'update') {
    const { conflicts } = await unwrap(checkout.update());
    return { commit: checkout.base, conflicts };
  }
  if (operation === 'publish')
    return { commit: (await unwrap(checkout.publish({ branch, message: 'Work', remote: paths.bare }))).commit };
  const application = { id: ids.sandbox, folder: paths.source, ...(operation === 'branch' && { branch }) };
  const { branch: made, conflicts, unresolved } = await unwrap(apply(provider, application));
  return made ? { commit: made.commit } : { conflicts: [...conflicts.map(({ path }) => path), ...unresolved] };
}
