import { hiddenField, type Provider, type Sandbox } from '../../core/kit.ts';
import type { SandboxHandle, SandboxProvider } from './framework.ts';
import { SandboxPool } from './pool.ts';
import { handleShim, providerShim } from './shim.generated.ts';
import type { ProviderState, SandboxProviderOptions } from './state.ts';

const behind = hiddenField<Sandbox>();

/** What is behind a handle that this binding made. */
export const sandboxOf = (handle: SandboxHandle): Sandbox | undefined => behind.ofOriginal(handle);

/** A provider for `defineSandbox({provider})`. */
export function toSandboxProvider(provider: Provider, options: SandboxProviderOptions = {}): SandboxProvider {
  const { anyUser: _anyUser, ...settings } = options;
  const state: ProviderState = {
    pool: new SandboxPool(provider, settings),
    options,
    handleFor: (sandbox, id) => behind.attach(handleShim(sandbox, { ...state, id }), sandbox),
  };
  return providerShim(provider, state);
}
