import {
  createOrResume,
  keep,
  type Provider,
  type ProviderCreateInput,
  requireSuccess,
  safeName,
  type Template,
  type Workspace,
} from '../../core/kit.ts';
import type { HarnessSession, HarnessV1SandboxProvider } from './framework.ts';
import { settle } from './runtime.ts';
import { type HarnessSessionOptions, sessionFor } from './session.ts';
import { providerShim } from './shim.generated.ts';
import type { HarnessWorkspace } from './workspace.ts';

export interface HarnessTemplate {
  /** Changes whenever the effect of `prepare` does. With it, a provider with snapshots prepares only once. */
  readonly identity?: string | undefined;
  /** The policy for `prepare` and the agent's bootstrap. Default: public addresses and your package registries. */
  readonly network?: Template['network'];
  /** Variables for `prepare` and the bootstrap alone. Where their result is shared, they get no others. */
  readonly env?: Template['env'];
  prepare?(context: { session: HarnessSession; abortSignal: AbortSignal | undefined }): PromiseLike<unknown>;
}

export interface HarnessProviderOptions
  extends Pick<ProviderCreateInput, 'env' | 'ports' | 'network'>,
    HarnessSessionOptions {
  /** Prepares each new sandbox, before the agent's own bootstrap. */
  readonly template?: HarnessTemplate | undefined;
  /** The workspace of `withWorkspace`. Its set-up then runs after the bootstrap, and once where there are snapshots. */
  readonly workspace?: Workspace | HarnessWorkspace | undefined;
}

/** A provider for `new HarnessAgent({sandbox})`, which gives each session a sandbox of its own. */
export const toHarnessProvider = (provider: Provider, options: HarnessProviderOptions = {}): HarnessV1SandboxProvider =>
  providerShim(provider, options);

function inSequence(
  own: HarnessTemplate | undefined,
  bootstrap: HarnessTemplate | undefined,
  last: Template | undefined,
): Template | undefined {
  const steps = [own, bootstrap].flatMap((step) => (step?.prepare ? [step] : []));
  if (steps.length === 0 && !(own && last)) return last;
  const identities = [...steps, ...(last ? [last] : [])].map((step) => step.identity);
  return {
    identity: identities.includes(undefined) ? undefined : JSON.stringify(identities),
    network: own?.network,
    env: own?.env ?? last?.env,
    caches: last?.caches,
    prepare: async (context) => {
      const { sandbox, signal } = context;
      for (const step of steps)
        requireSuccess(await step.prepare?.({ session: sessionFor(sandbox).restricted(), abortSignal: signal }));
      return last?.prepare(context);
    },
  };
}

const templateOf = (workspace: Workspace | HarnessWorkspace, signal: AbortSignal | undefined): Promise<Template> =>
  'onSession' in workspace ? workspace.template({ signal }) : settle(workspace.template({ signal }));

export const createSession =
  (
    provider: Provider,
    { template, workspace, anyUser, ...settings }: HarnessProviderOptions,
  ): HarnessV1SandboxProvider['createSession'] =>
  async ({ sessionId, abortSignal: signal, identity, onFirstCreate } = {}) => {
    const bootstrap: HarnessTemplate | undefined = onFirstCreate && {
      identity,
      prepare: ({ session, abortSignal }) => onFirstCreate(session, { abortSignal }),
    };
    const id = sessionId === undefined ? undefined : safeName(sessionId);
    const whole = inSequence(template, bootstrap, workspace && (await templateOf(workspace, signal)));
    // A start that failed leaves its sandbox stopped, and trying the same session again must work.
    const sandbox = await settle(createOrResume(provider, { ...settings, id, signal, template: whole }));
    return sessionFor(sandbox, { sessionId, portsChosen: settings.ports !== undefined, anyUser });
  };

export const resumeSession =
  (provider: Provider, { env, ports, anyUser }: HarnessProviderOptions): HarnessV1SandboxProvider['resumeSession'] =>
  async ({ sessionId, abortSignal: signal }) =>
    sessionFor(await settle(provider.resume({ id: safeName(sessionId), env, signal }).andThrough(keep)), {
      sessionId,
      portsChosen: ports !== undefined,
      anyUser,
    });
