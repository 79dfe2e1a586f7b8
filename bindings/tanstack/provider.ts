import type { Provider, ProviderCreateInput } from '../../core/kit.ts';
import type { SandboxHandle, SandboxProvider } from './framework.ts';
import { handleFor, toCapabilities } from './handle.ts';
import { toNetwork } from './network.ts';
import { SandboxPool } from './pool.ts';
import { layOut } from './project.ts';
import { settle, settleOrUndefined } from './runtime.ts';
import { providerShim } from './shim.generated.ts';

export interface SandboxProviderOptions extends Pick<ProviderCreateInput, 'env' | 'ports' | 'network'> {
  /** Whether every user of this machine may connect to what `ports.connect` gives. Default: only yours and root. */
  readonly anyUser?: boolean | undefined;
}

export interface ProviderState {
  readonly pool: SandboxPool;
  readonly options: SandboxProviderOptions;
}

/** A provider for `defineSandbox({provider})`. */
export function toSandboxProvider(provider: Provider, options: SandboxProviderOptions = {}): SandboxProvider {
  const { anyUser: _anyUser, ...settings } = options;
  return providerShim(provider, { pool: new SandboxPool(provider, settings), options });
}

export const providerCapabilities = (provider: Provider): SandboxProvider['capabilities'] => {
  // What depends on the machine is not promised here. Each handle says what it has.
  const { ports = false, snapshots = false, networkPolicy = false } = provider.knownCapabilities;
  return () => toCapabilities({ ports, snapshots, networkPolicy });
};

/**
 * TanStack destroys what `create` gave if the workspace's set-up fails, but a sandbox that existed before holds an
 * agent's work. The one sign that the set-up has succeeded is that TanStack then reads the id, to record it.
 */
function spareDuringSetUp(handle: SandboxHandle): SandboxHandle {
  const { id, destroy } = handle;
  let recorded = false;
  handle.destroy = async () => (recorded ? destroy() : undefined);
  return Object.defineProperty(handle, 'id', {
    get: () => {
      recorded = true;
      return id;
    },
  });
}

export const createHandle =
  (provider: Provider, state: ProviderState): SandboxProvider['create'] =>
  async ({ id, workspace, env, policy, signal }) => {
    const network = toNetwork(provider, policy, state.options.network);
    const template = workspace && layOut(workspace);
    let existed = false;
    const sandbox = await settle(
      state.pool.create({ id, env, network, signal, template }, () => {
        existed = true;
      }),
    );
    const handle = handleFor(sandbox, { ...state, id });
    return existed && workspace ? spareDuringSetUp(handle) : handle;
  };

/** `null` makes TanStack call `create`, which is also how a stopped sandbox gets its secrets back. */
export const resumeHandle =
  (_: Provider, state: ProviderState): SandboxProvider['resume'] =>
  async ({ id, signal }) => {
    const sandbox = await settleOrUndefined(state.pool.resume({ id, signal }));
    return sandbox ? handleFor(sandbox, { ...state, id }) : null;
  };

export const destroyById =
  (_: Provider, { pool }: ProviderState): SandboxProvider['destroy'] =>
  async ({ id, signal }) => {
    await settle(pool.destroy({ id, signal }).andThen(() => pool.removeSnapshots({ id, signal })));
  };
