import type { HarnessV1NetworkSandboxSession } from '@ai-sdk/harness';

export type { HarnessV1NetworkSandboxSession, HarnessV1SandboxProvider } from '@ai-sdk/harness';

// These two come from a package that the harness depends on, which an app need not have installed itself.
export type HarnessSession = ReturnType<HarnessV1NetworkSandboxSession['restricted']>;
export type HarnessProcess = Awaited<ReturnType<HarnessSession['spawn']>>;
