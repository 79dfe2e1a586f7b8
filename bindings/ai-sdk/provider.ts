import type { Provider, ProviderCreateInput, Template, Workspace } from '../../core/kit.ts';
import type { SessionProvider } from './framework.ts';
import type { HarnessTemplate } from './provider-members.ts';
import { settle } from './runtime.ts';
import { sessionFor } from './session.ts';
import type { HarnessSessionOptions } from './session-members.ts';
import { providerShim } from './shim.generated.ts';
import type { HarnessWorkspace } from './workspace.ts';

export interface HarnessProviderOptions
  extends Pick<ProviderCreateInput, 'env' | 'ports' | 'network' | 'labels' | 'idleStopMs' | 'limits'>,
    HarnessSessionOptions {
  /** Prepares each new sandbox, before the agent's own bootstrap. */
  readonly template?: HarnessTemplate | undefined;
  /** The workspace of `withWorkspace`. Its set-up then runs after the bootstrap, and once where there are snapshots. */
  readonly workspace?: Workspace | HarnessWorkspace | undefined;
}

const templateOf = (workspace: Workspace | HarnessWorkspace, signal: AbortSignal | undefined): Promise<Template> =>
  'onSession' in workspace ? workspace.template({ signal }) : settle(workspace.template({ signal }));

/** A provider for `new HarnessAgent({sandbox})`, which gives each session a sandbox of its own. */
export function toHarnessProvider(provider: Provider, options: HarnessProviderOptions = {}): SessionProvider {
  const { template, workspace, anyUser, ...settings } = options;
  return providerShim(provider, {
    settings,
    template,
    workspaceTemplate: (signal) => workspace && templateOf(workspace, signal),
    sessionFor: (sandbox, sessionId) =>
      sessionFor(sandbox, { sessionId, portsChosen: settings.ports !== undefined, anyUser }),
  });
}
