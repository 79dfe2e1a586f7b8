export { toSandboxProvider } from './adapt.ts';
export { toWorkspaceBackend } from './backend/backend.ts';
export type { WorkspaceBackend } from './backend/contract.ts';
export { changesOf, fromSandboxHandle } from './behind.ts';
export { fromSandboxProvider } from './foreign.ts';
export type { SandboxProviderOptions } from './state.ts';
export { withToolTunnel } from './tool-tunnel.ts';
export { toTools } from './tools.ts';
