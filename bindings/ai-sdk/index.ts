export { fromHarnessSession } from './foreign.ts';
export { fromHarnessProvider } from './foreign-provider.ts';
export { type HarnessProviderOptions, toHarnessProvider } from './provider.ts';
export type { HarnessTemplate } from './provider-members.ts';
export { type ForkableSession, toHarnessSession } from './session.ts';
export type { HarnessSessionOptions } from './session-members.ts';
export type { HarnessCheckout, HarnessCheckoutProcess, HarnessRepositoryCheckout } from './shim.generated.ts';
export { toTools } from './tools.ts';
export { createWorkspace, type HarnessWorkspace, withWorkspace } from './workspace.ts';
