import type { Fallible, Provider, Sandbox } from '../../core/kit.ts';
import type { SandboxHandle, SandboxProvider } from './framework.ts';
import { toNetwork } from './network.ts';
import { settle } from './runtime.ts';
import type { HandleState, ProviderState } from './state.ts';

type Reference = { id: string; label: string | undefined };

/** The reference names the sandbox too, which must be found even once the snapshot is pruned. */
export const takeSnapshot = (sandbox: Sandbox, { label }: Pick<Reference, 'label'>): Fallible<Reference> =>
  sandbox.snapshot({ label: label || undefined }).map(({ id }) => ({ id: `${sandbox.id}/${id}`, label }));

export const forkHandle = (sandbox: Sandbox, _: object, state: HandleState): Fallible<SandboxHandle> =>
  state.pool.fork(sandbox).map((copy) => state.handleFor(copy));

export function restoreHandle(provider: Provider, state: ProviderState): SandboxProvider['restoreSnapshot'] {
  if (!provider.knownCapabilities.snapshots) return undefined;
  // The snapshot has the workspace laid out already.
  return async ({ snapshotId, env, policy, signal }) => {
    const [, id, snapshot = snapshotId] = /^(.+)\/(.+)$/.exec(snapshotId) ?? [];
    const network = toNetwork(provider, policy, state.options.network);
    const sandbox = await settle(state.pool.restore({ id, snapshot, env, network, signal }));
    return state.handleFor(sandbox);
  };
}
