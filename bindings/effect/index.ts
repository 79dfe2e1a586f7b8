export * as SandboxError from './errors.ts';
export type { NetworkPolicy } from './network.ts';
export * as SandboxProvider from './provider.ts';
export * as Sandbox from './sandbox.ts';
export { savedPatches } from './saved-patches.ts';
export type { SandboxFile, SandboxProcess, SavedPatches, Tunnel } from './shim.generated.ts';
export { type CodingToolkit, toToolkit } from './toolkit.ts';
export * as Workspace from './workspace.ts';
