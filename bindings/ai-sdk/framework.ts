import type { HarnessV1NetworkSandboxSession, HarnessV1SandboxProvider } from '@ai-sdk/harness';
import type { Experimental_SandboxSession } from 'ai';

export type { HarnessV1NetworkSandboxSession, HarnessV1SandboxProvider } from '@ai-sdk/harness';

// These two come from a package that the harness depends on, which an app need not have installed itself.
export type HarnessSession = ReturnType<HarnessV1NetworkSandboxSession['restricted']>;
export type HarnessProcess = Awaited<ReturnType<HarnessSession['spawn']>>;

// The harness pins an `ai` that may be older than the app's, and whose session then has fewer members. Sandbay takes
// the harness's kind of session, and gives one that fits both.

export type ToolSession = Experimental_SandboxSession;

export interface NetworkSession
  extends ToolSession,
    Omit<HarnessV1NetworkSandboxSession, keyof ToolSession | 'restricted'> {
  readonly restricted: () => ToolSession;
}

type CreateOptions = Parameters<HarnessV1SandboxProvider['createSession']>[0];
type ResumeOptions = Parameters<NonNullable<HarnessV1SandboxProvider['resumeSession']>>[0];

export interface SessionProvider extends HarnessV1SandboxProvider {
  readonly createSession: (options?: CreateOptions) => PromiseLike<NetworkSession>;
  readonly resumeSession: (options: ResumeOptions) => PromiseLike<NetworkSession>;
}
