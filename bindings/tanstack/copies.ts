import type { Provider, Sandbox } from '../../core/index.ts';
import type { SandboxHandle, SandboxProvider } from './framework.ts';
import { type HandleState, handleFor } from './handle.ts';
import { toNetwork } from './network.ts';
import type { ProviderState } from './provider.ts';
import { settle } from './runtime.ts';

/** The reference names the sandbox too, which must be found even once the snapshot is pruned. */
export function takeSnapshot(sandbox: Sandbox, _: HandleState): SandboxHandle['snapshot'] {
  if (!sandbox.capabilities.snapshots) return undefined;
  return async (label) => {
    const { id } = await settle(sandbox.snapshot({ label: label || undefined }));
    return { id: `${sandbox.id}/${id}`, label };
  };
}

export function forkHandle(sandbox: Sandbox, state: HandleState): SandboxHandle['fork'] {
  if (!sandbox.capabilities.snapshots) return undefined;
  return async () => handleFor(await settle(state.pool.fork(sandbox)), { ...state, id: undefined });
}

export function restoreHandle(provider: Provider, state: ProviderState): SandboxProvider['restoreSnapshot'] {
  if (!provider.knownCapabilities.snapshots) return undefined;
  // The snapshot has the workspace laid out already.
  return async ({ snapshotId, env, policy, signal }) => {
    const [, id, snapshot = snapshotId] = /^(.+)\/(.+)$/.exec(snapshotId) ?? [];
    const network = toNetwork(provider, policy, state.options.network);
    const sandbox = await settle(state.pool.restore({ id, snapshot, env, network, signal }));
    return handleFor(sandbox, { ...state, id: undefined });
  };
}

/** The labels of the snapshots that TanStack takes by itself. It forgets them when it destroys their sandbox. */
export const isAutomatic = (label: string): boolean => /^after-(setup$|run-)/.test(label);
