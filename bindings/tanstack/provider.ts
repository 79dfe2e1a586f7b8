import type { Provider, Template } from '../../core/kit.ts';
import type { SandboxHandle, SandboxProvider } from './framework.ts';
import { toCapabilities } from './handle.ts';
import { toNetwork } from './network.ts';
import { layOut } from './project.ts';
import { settle, settleOrUndefined } from './runtime.ts';
import type { ProviderState } from './state.ts';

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
    const layout = workspace && layOut(workspace);
    let isNew = false;
    const template: Template | undefined = layout && {
      ...layout,
      prepare: (context) => {
        isNew = true;
        return layout.prepare(context);
      },
    };
    const handle = state.handleFor(await settle(state.pool.create({ id, env, network, signal, template })), id);
    return template && !isNew ? spareDuringSetUp(handle) : handle;
  };

/** `null` makes TanStack call `create`, which is also how a stopped sandbox gets its secrets back. */
export const resumeHandle =
  (_: Provider, state: ProviderState): SandboxProvider['resume'] =>
  async ({ id, signal }) => {
    const sandbox = await settleOrUndefined(state.pool.resume({ id, signal }));
    return sandbox ? state.handleFor(sandbox, id) : null;
  };

export const destroyById =
  (_: Provider, { pool }: ProviderState): SandboxProvider['destroy'] =>
  async ({ id, signal }) => {
    await settle(pool.destroy({ id, signal }).andThen(() => pool.removeSnapshots({ id, signal })));
  };
