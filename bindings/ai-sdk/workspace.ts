import type { HarnessAgentSandboxConfig } from '@ai-sdk/harness/agent';
import {
  type CheckoutExecInput,
  createWorkspace as createCoreWorkspace,
  type ExecResult,
  type RecoveredWork,
  type Template,
  type Workspace,
  type WorkspaceOptions,
  type WorkspaceTemplateInput,
} from '../../core/kit.ts';
import { fromHarnessSession } from './foreign.ts';
import type { HarnessSession } from './framework.ts';
import { aliasOf, type Lease, overlay, type SessionSandboxes } from './lease.ts';
import { settle } from './runtime.ts';
import { stateOf } from './session.ts';
import { type HarnessCheckout, toHarnessCheckout } from './shim.generated.ts';

type OnSession = NonNullable<HarnessAgentSandboxConfig['onSession']>;
type Context = Parameters<OnSession>[0];
type RunOptions = Pick<CheckoutExecInput, 'env' | 'timeoutMs'> & { readonly abortSignal?: AbortSignal | undefined };

interface SessionCheckout extends HarnessCheckout {
  run(command: string, options?: RunOptions): Promise<ExecResult>;
}

interface Claim<Session = HarnessSession> {
  readonly sessionId: string;
  readonly sandboxSession: Session;
  /** Fail with `CheckoutLost` rather than start afresh. */
  readonly resume?: boolean | undefined;
}

/** A workspace that speaks promises, and knows the checkouts that agents work in. */
export interface HarnessWorkspace {
  /** The checkout of a session that this process has started or resumed, until it is closed. */
  session(sessionId: string): SessionCheckout | undefined;
  /** The checkout behind the sandbox that a tool is given. */
  fromSandbox(sandbox: HarnessSession): SessionCheckout | undefined;
  /** Ties a sandbox to a session. Give the lease's `sandboxSession` to the agent. */
  open<Session extends HarnessSession>(input: Claim<Session>): Lease<Session>;
  /** The changes of a closed session. */
  recover(input: Omit<Claim, 'resume'>): Promise<RecoveredWork>;
  /** A template that runs the set-up. `toHarnessProvider` asks for it when it is given `workspace`. */
  template(input?: WorkspaceTemplateInput): Promise<Template>;
  /** The hook that `withWorkspace` installs. */
  onSession(context: Context & { readonly harnessId?: string }): Promise<void>;
  /** Gives each session of a session manager a lease. */
  sandboxes<Sandboxes extends SessionSandboxes<HarnessSession>>(sandboxes: Sandboxes): Sandboxes;
}

function adapt(core: Workspace): HarnessWorkspace {
  const checkouts = new Map<string, SessionCheckout>();
  const claims = new WeakMap<object, Claim>();
  const users = new WeakMap<object, Set<string>>();

  async function remove({ sessionId, sandboxSession }: Claim): Promise<void> {
    await settle(core.close({ sessionId, sandbox: await fromHarnessSession(sandboxSession) }));
  }

  const workspace: HarnessWorkspace = {
    session: (sessionId) => checkouts.get(sessionId),

    fromSandbox: (session) => {
      const [only, another] = users.get(stateOf(session) ?? session) ?? [];
      const sessionId = claims.get(session)?.sessionId ?? (another === undefined ? only : undefined);
      return sessionId === undefined ? undefined : checkouts.get(sessionId);
    },

    open: (claim) => {
      let closed = false;
      return {
        sandboxSession: aliasOf(claim.sandboxSession, (alias) => claims.set(alias, claim)),
        suspend: async () => checkouts.get(claim.sessionId)?.suspend(),
        close: async () => {
          if (closed) return;
          const checkout = checkouts.get(claim.sessionId);
          checkouts.delete(claim.sessionId);
          await (checkout?.close() ?? remove(claim));
          closed = true;
        },
      };
    },

    recover: async ({ sessionId, sandboxSession }) =>
      settle(core.recover({ sessionId, sandbox: await fromHarnessSession(sandboxSession) })),

    template: (input) => settle(core.template(input)),

    onSession: async ({ session, sessionWorkDir: directory, abortSignal: signal, harnessId }) => {
      const claim = claims.get(session);
      const state = stateOf(session);
      const sandbox = await fromHarnessSession(claim?.sandboxSession ?? session);
      // The hook is not told the session's id, but its directory is named after it unless `workDir` is set.
      const sessionId = claim?.sessionId ?? state?.sessionId ?? directory.replace(`${sandbox.root}/${harnessId}-`, '');
      const opened = await settle(core.open({ sessionId, sandbox, directory, signal, resume: claim?.resume }));
      const mirror = toHarnessCheckout(opened);
      const sharing = users.get(state ?? session) ?? new Set();
      const forget = (): void => {
        if (checkouts.get(sessionId) !== checkout) return;
        checkouts.delete(sessionId);
        sharing.delete(sessionId);
        state?.onEnd.delete(forget);
      };
      const checkout: SessionCheckout = {
        ...mirror,
        // An update moves it.
        get base() {
          return mirror.base;
        },
        run: (command, { abortSignal, ...options } = {}) => mirror.exec({ ...options, command, signal: abortSignal }),
        close: (input) => mirror.close(input).then(forget),
      };
      checkouts.set(sessionId, checkout);
      users.set(state ?? session, sharing.add(sessionId));
      state?.onEnd.add(forget);
    },

    sandboxes: (inner) => {
      const wrapped: SessionSandboxes<HarnessSession> = {
        acquire: async (sessionId, options) => {
          const held = await inner.acquire(sessionId, options);
          const lease = workspace.open({ sessionId, sandboxSession: held.sandboxSession, resume: options?.resume });
          return {
            sandboxSession: lease.sandboxSession,
            suspend: () => Promise.resolve(lease.suspend()).finally(() => held.suspend()),
            close: () => Promise.resolve(lease.close()).finally(() => held.close()),
          };
        },
        discard: async (sessionId) => {
          checkouts.delete(sessionId);
          try {
            // A sandbox of the session's own takes the checkout with it.
            if ('ownSandboxes' in inner && inner.ownSandboxes) return;
            await (await wrapped.acquire(sessionId, { resume: true })).close();
          } finally {
            await inner.discard?.(sessionId);
          }
        },
      };
      return overlay(inner, { ...wrapped });
    },
  };
  return workspace;
}

/** Takes the options of `createWorkspace` from `sandbay`. */
export const createWorkspace = (options: WorkspaceOptions): HarnessWorkspace => adapt(createCoreWorkspace(options));

interface AgentSettings {
  readonly harness: { readonly harnessId: string };
  readonly sandboxConfig?: HarnessAgentSandboxConfig;
  readonly onSandboxSession?: OnSession;
}

/** Settings for a `HarnessAgent` whose sessions each start in a checkout, before your own `onSession` runs. */
export function withWorkspace<Settings extends AgentSettings>(
  settings: Settings,
  workspace: Workspace | HarnessWorkspace,
): Settings {
  const second = settings.sandboxConfig?.onSession ?? settings.onSandboxSession;
  const onSession: OnSession = async (context) => {
    // Nobody can ask the core's workspace for a checkout, so none is kept.
    const first = 'onSession' in workspace ? workspace : adapt(workspace);
    await first.onSession({ ...context, harnessId: settings.harness.harnessId });
    await second?.(context);
  };
  return { ...settings, sandboxConfig: { ...settings.sandboxConfig, onSession } };
}
