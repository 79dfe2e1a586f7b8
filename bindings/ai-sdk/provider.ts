import type { Provider, ProviderCreateInput, Template, Workspace } from '../../core/index.ts';
import { keep } from '../../core/prune/keep.ts';
import { createOrResume } from '../../core/sandbox/create-or-resume.ts';
import { safeName } from '../../core/sandbox/safe-name.ts';
import type { HarnessSession, HarnessV1SandboxProvider } from './framework.ts';
import { settle } from './runtime.ts';
import { sessionFor } from './session.ts';
import { providerShim } from './shim.generated.ts';
import type { HarnessWorkspace } from './workspace.ts';

export interface HarnessTemplate {
  /** Changes whenever the effect of `prepare` does. With it, a provider with snapshots prepares only once. */
  readonly identity?: string | undefined;
  /** The policy for `prepare` and the agent's bootstrap. Default: all that this machine can reach. */
  readonly network?: Template['network'];
  prepare(context: { session: HarnessSession; abortSignal: AbortSignal | undefined }): PromiseLike<unknown>;
}

export interface HarnessProviderOptions extends Pick<ProviderCreateInput, 'env' | 'ports' | 'network'> {
  /** Prepares each new sandbox, before the agent's own bootstrap. */
  readonly template?: HarnessTemplate | undefined;
  /** The workspace of `withWorkspace`. Its set-up then runs after the bootstrap, and once where there are snapshots. */
  readonly workspace?: Workspace | HarnessWorkspace | undefined;
}

/** A provider for `new HarnessAgent({sandbox})`, which gives each session a sandbox of its own. */
export const toHarnessProvider = (provider: Provider, options: HarnessProviderOptions = {}): HarnessV1SandboxProvider =>
  providerShim(provider, options);

function inSequence(steps: HarnessTemplate[], last: Template | undefined): Template | undefined {
  if (steps.length === 0) return last;
  const identities = [...steps, ...(last ? [last] : [])].map((step) => step.identity);
  const network = steps[0]?.network;
  return {
    identity: identities.includes(undefined) ? undefined : JSON.stringify(identities),
    ...(network ? { network } : { network: last?.network, requireNetwork: false }),
    caches: last?.caches,
    prepare: async (context) => {
      const { sandbox, signal } = context;
      for (const step of steps) await step.prepare({ session: sessionFor(sandbox).restricted(), abortSignal: signal });
      return last?.prepare(context);
    },
  };
}

const templateOf = (workspace: Workspace | HarnessWorkspace, signal: AbortSignal | undefined): Promise<Template> =>
  'onSession' in workspace ? workspace.template({ signal }) : settle(workspace.template({ signal }));

export const createSession =
  (
    provider: Provider,
    { template, workspace, ...settings }: HarnessProviderOptions,
  ): HarnessV1SandboxProvider['createSession'] =>
  async ({ sessionId, abortSignal: signal, identity, onFirstCreate } = {}) => {
    const bootstrap: HarnessTemplate | undefined = onFirstCreate && {
      identity,
      prepare: ({ session, abortSignal }) => onFirstCreate(session, { abortSignal }),
    };
    const id = sessionId === undefined ? undefined : safeName(sessionId);
    const steps = [template, bootstrap].filter((step) => step !== undefined);
    const whole = inSequence(steps, workspace && (await templateOf(workspace, signal)));
    // A start that failed leaves its sandbox stopped, and trying the same session again must work.
    const sandbox = await settle(createOrResume(provider, { ...settings, id, signal, template: whole }));
    return sessionFor(sandbox, sessionId, settings.ports !== undefined);
  };

export const resumeSession =
  (provider: Provider, { env, ports }: HarnessProviderOptions): HarnessV1SandboxProvider['resumeSession'] =>
  async ({ sessionId, abortSignal: signal }) =>
    sessionFor(
      await settle(provider.resume({ id: safeName(sessionId), env, signal }).andThrough(keep)),
      sessionId,
      ports !== undefined,
    );
