export { type HarnessProviderOptions, type HarnessTemplate, toHarnessProvider } from './provider.ts';
export { toHarnessSession } from './session.ts';
