export { fromHarnessSession } from './foreign.ts';
export { fromHarnessProvider } from './foreign-provider.ts';
export { type HarnessProviderOptions, type HarnessTemplate, toHarnessProvider } from './provider.ts';
export { type ForkableSession, type HarnessSessionOptions, toHarnessSession } from './session.ts';
export type { HarnessCheckout, HarnessRepositoryCheckout } from './shim.generated.ts';
export { toTools } from './tools.ts';
export { createWorkspace, type HarnessWorkspace, withWorkspace } from './workspace.ts';
