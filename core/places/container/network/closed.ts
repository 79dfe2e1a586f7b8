import { errAsync, okAsync } from 'neverthrow';
import type { StoredSandbox } from '../../../supervisor/store/store.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { warn } from '../../../support/errors/warn.ts';
import type { Connection, Placement } from '../../../support/seam/driver.ts';

/** Without Node nothing in the container can be the proxy, so `deny-all` is its one policy. */
export function closedNetwork(
  { record }: StoredSandbox,
  placement: Pick<Placement, 'save'>,
): NonNullable<Connection['requireOnlyPolicy']> {
  const message = `Sandbox "${record.id}" has no network, because its image has no Node 18 or later to run the proxy. Add Node to the image, or choose one that has it, such as node:24.`;
  const hadNetwork = record.network !== undefined && record.network.mode !== 'deny-all';
  if (hadNetwork) warn(message, 'SANDBAY_NO_PROXY');
  return (policy) => {
    if (policy.mode === 'deny-all') return hadNetwork ? placement.save({ network: policy }) : okAsync();
    const details = { capability: 'networkPolicy', field: 'image' } as const;
    return errAsync(new SandboxError('Unsupported', message, { details }));
  };
}
