import type { HarnessAgentSandboxConfig } from '@ai-sdk/harness/agent';
import {
  createWorkspace as createCoreWorkspace,
  SandboxError,
  type Workspace,
  type WorkspaceOptions,
} from '../../core/index.ts';
import { settle } from './runtime.ts';
import { stateOf } from './session.ts';
import { type HarnessCheckout, toHarnessCheckout } from './shim.generated.ts';

type OnSession = NonNullable<HarnessAgentSandboxConfig['onSession']>;

/** A workspace that speaks promises, and knows the checkouts that agents work in. */
export interface HarnessWorkspace {
  /** The checkout of a session that an agent of this process has started or resumed. */
  session(sessionId: string): HarnessCheckout | undefined;
}

interface Backing {
  readonly workspace: Workspace;
  readonly checkouts?: Map<string, HarnessCheckout>;
}

const backings = new WeakMap<object, Backing>();

/** Takes the options of `createWorkspace` from `sandbay`. */
export function createWorkspace(options: WorkspaceOptions): HarnessWorkspace {
  const checkouts = new Map<string, HarnessCheckout>();
  const workspace = { session: (sessionId: string) => checkouts.get(sessionId) };
  backings.set(workspace, { workspace: createCoreWorkspace(options), checkouts });
  return workspace;
}

function checkOut(given: Workspace | HarnessWorkspace, harnessId: string): OnSession {
  const backing: Backing | undefined = 'open' in given ? { workspace: given } : backings.get(given);
  return async ({ session, sessionWorkDir: directory, abortSignal: signal }) => {
    const state = stateOf(session);
    if (state === undefined || backing === undefined) {
      const message =
        '`withWorkspace` needs a workspace and a sandbox from Sandbay: see `toHarnessProvider` and `toHarnessSession`.';
      throw new SandboxError('InvalidInput', message, { operation: 'withWorkspace' });
    }
    // The hook is not told the session's id, but its directory is named after it unless `workDir` is set.
    const { sandbox, sessionId = directory.replace(`${sandbox.root}/${harnessId}-`, '') } = state;
    const checkout = await settle(backing.workspace.open({ sessionId, sandbox, directory, signal }));
    backing.checkouts?.set(sessionId, toHarnessCheckout(checkout));
  };
}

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
  const first = checkOut(workspace, settings.harness.harnessId);
  const second = settings.sandboxConfig?.onSession ?? settings.onSandboxSession;
  const onSession: OnSession = async (context) => {
    await first(context);
    await second?.(context);
  };
  return { ...settings, sandboxConfig: { ...settings.sandboxConfig, onSession } };
}
