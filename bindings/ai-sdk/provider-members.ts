import {
  ensureOrCreate,
  keep,
  type Provider,
  type ProviderCreateInput,
  requireSuccess,
  type Sandbox,
  safeName,
  type Template,
} from '../../core/kit.ts';
import type { NetworkSession, SessionProvider, ToolSession } from './framework.ts';
import { settle } from './runtime.ts';

export interface HarnessTemplate {
  /** Changes whenever the effect of `prepare` does. With it, a provider with snapshots prepares only once. */
  readonly identity?: string | undefined;
  /** The policy for `prepare` and the agent's bootstrap. Default: public addresses and your package registries. */
  readonly network?: Template['network'];
  /** Variables for `prepare` and the bootstrap alone. Where their result is shared, they get no others. */
  readonly env?: Template['env'];
  prepare?(context: { session: ToolSession; abortSignal: AbortSignal | undefined }): PromiseLike<unknown>;
}

export interface ProviderState {
  readonly settings: Pick<ProviderCreateInput, 'env' | 'ports' | 'network' | 'labels' | 'idleStopMs' | 'limits'>;
  readonly template: HarnessTemplate | undefined;
  workspaceTemplate(signal: AbortSignal | undefined): Promise<Template> | undefined;
  sessionFor(sandbox: Sandbox, sessionId?: string): NetworkSession;
}

function inSequence(
  { template: own, sessionFor }: ProviderState,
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

export const createSession =
  (provider: Provider, state: ProviderState): SessionProvider['createSession'] =>
  async ({ sessionId, abortSignal: signal, identity, onFirstCreate } = {}) => {
    const bootstrap: HarnessTemplate | undefined = onFirstCreate && {
      identity,
      prepare: ({ session, abortSignal }) => onFirstCreate(session, { abortSignal }),
    };
    const id = sessionId === undefined ? undefined : safeName(sessionId);
    const whole = inSequence(state, bootstrap, await state.workspaceTemplate(signal));
    // A start that failed leaves its sandbox stopped, and trying the same session again must work.
    const sandbox = await settle(ensureOrCreate(provider, { ...state.settings, id, signal, template: whole }));
    return state.sessionFor(sandbox, sessionId);
  };

export const resumeSession =
  (provider: Provider, { settings: { env }, sessionFor }: ProviderState): SessionProvider['resumeSession'] =>
  async ({ sessionId, abortSignal: signal }) =>
    sessionFor(await settle(provider.resume({ id: safeName(sessionId), env, signal }).andThrough(keep)), sessionId);
