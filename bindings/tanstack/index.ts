export { type SandboxProviderOptions, toSandboxProvider } from './provider.ts';
export { withToolTunnel } from './tool-tunnel.ts';
