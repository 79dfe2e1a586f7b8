export { toWorkspaceBackend } from './backend/backend.ts';
export type { WorkspaceBackend } from './backend/contract.ts';
export { fromSandboxProvider } from './foreign.ts';
export { type SandboxProviderOptions, toSandboxProvider } from './provider.ts';
export { withToolTunnel } from './tool-tunnel.ts';
export { toTools } from './tools.ts';
