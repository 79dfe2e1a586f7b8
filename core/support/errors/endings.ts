import { SandboxError } from './sandbox-error.ts';

// The ways in which a sandbox ends under a handle, worded alike for every provider.

export const stopped = (): SandboxError => new SandboxError('Closed', 'The sandbox was stopped. Resume it to go on.');

export const disconnected = (cause?: unknown): SandboxError =>
  new SandboxError('ConnectionLost', 'The connection to the sandbox was lost. Resume the sandbox to go on.', { cause });

export const unanswered = (): SandboxError =>
  new SandboxError('Unavailable', 'The sandbox does not answer. Stop it, then resume it.');

export const destroyed = (id: string): SandboxError => new SandboxError('NotFound', `Sandbox "${id}" was destroyed.`);

export const rootless = (id: string, root: string): SandboxError =>
  new SandboxError('NotFound', `The root of sandbox "${id}", ${root}, is gone. Restore it, or destroy the sandbox.`);
