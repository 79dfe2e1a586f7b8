import {
  type ForeignMachine,
  foreignProvider,
  hasPortRules,
  loadUrlPort,
  messageOf,
  type NetworkPolicy,
  type Provider,
  type RequestTransformation,
  SandboxError,
  type Shell,
  takingTurns,
} from '../../core/kit.ts';
import { accessTo } from './foreign.ts';
import type { HarnessV1SandboxProvider, HarnessV1NetworkSandboxSession as Session } from './framework.ts';
import { stateOf } from './session.ts';

type Policy = Parameters<NonNullable<Session['setNetworkPolicy']>>[0];
type Transformation = Parameters<NonNullable<Session['setRequestTransformations']>>[0][number];
type Matcher = NonNullable<Transformation['match']['path']>;
type Match = RequestTransformation['match'];

function toPolicy(policy: NetworkPolicy, session: Session): Policy {
  const { mode, ...lists } = policy;
  // The harness's contract has no ports, and to drop one would admit more than was asked for.
  if (hasPortRules(policy) && !stateOf(session)) {
    throw new SandboxError(
      'Unsupported',
      'An AI SDK sandbox takes no host with a port, and so no group. Name whole hosts.',
    );
  }
  if (mode === 'custom') return { mode, ...lists, allowedHosts: lists.allowedHosts ?? [] };
  if (Object.values(lists).every((list) => !list?.length)) return { mode };
  throw new SandboxError('Unsupported', 'An AI SDK sandbox takes hosts and ranges only with the mode `custom`.');
}

function toMatcher(matcher: Match['path']): Matcher | undefined {
  if (matcher?.exact !== undefined) return { exact: matcher.exact };
  if (matcher?.startsWith !== undefined) return { startsWith: matcher.startsWith };
  return matcher?.regex === undefined ? undefined : { regex: matcher.regex };
}

const toPairs = (pairs: Match['headers']): Transformation['match']['headers'] =>
  pairs?.map(({ key, value }) => ({ key: toMatcher(key), value: toMatcher(value) }));

const toTransformation = ({ match, transform }: RequestTransformation): Transformation => ({
  match: {
    ...match,
    path: toMatcher(match.path),
    queryString: toPairs(match.queryString),
    headers: toPairs(match.headers),
  },
  transform,
});

/** Gives the harness's own errors their codes. */
async function translated<T>(pending: PromiseLike<T> | undefined): Promise<T | undefined> {
  try {
    return await pending;
  } catch (cause) {
    const kind = cause instanceof Error ? cause.name : '';
    if (/CapabilityUnsupported/.test(kind)) throw new SandboxError('Unsupported', messageOf(cause), { cause });
    if (/SandboxAuthentication/.test(kind)) throw new SandboxError('Authentication', messageOf(cause), { cause });
    throw cause;
  }
}

function networkOf(current: () => Session): ForeignMachine['network'] {
  const session = current();
  // Our own sessions have the call even where all that it does is refuse.
  const enforces = stateOf(session)?.sandbox.capabilities.networkPolicy ?? session.setNetworkPolicy !== undefined;
  const rules = (
    call: 'setRequestTransformations' | 'addRequestTransformations',
  ): ForeignMachine['network'][typeof call] =>
    session[call] && (({ transformations }) => translated(current()[call]?.(transformations.map(toTransformation))));
  return {
    setNetworkPolicy: enforces
      ? ({ policy }) => translated(current().setNetworkPolicy?.(toPolicy(policy, current())))
      : undefined,
    setRequestTransformations: rules('setRequestTransformations'),
    addRequestTransformations: rules('addRequestTransformations'),
  };
}

function machineOf(provider: HarnessV1SandboxProvider, sessionId: string, first: Session): ForeignMachine {
  let session = first;
  let stopped = false;
  const inTurn = takingTurns();
  const expose = async (port: number): Promise<void> => {
    if (!session.ports.includes(port)) await session.setPorts?.([...session.ports, port]);
  };
  const connect: Shell['connect'] = async (port) => {
    // In turn, since each call replaces the whole list.
    await inTurn(() => expose(port));
    const { connectToUrl } = await loadUrlPort();
    return connectToUrl(await session.getPortEndpoint({ port, protocol: 'https' }));
  };
  const hasPorts = session.setPorts !== undefined || session.ports.length > 0;
  return {
    access: { ...accessTo(() => session, hasPorts ? { connect } : {}), root: session.defaultWorkingDirectory },
    network: networkOf(() => session),
    stop: async () => {
      await translated(session.stop());
      stopped = true;
    },
    start: async (abortSignal) => {
      if (!stopped) return;
      if (!provider.resumeSession) throw new SandboxError('Unsupported', `${provider.providerId} cannot resume.`);
      session = await provider.resumeSession({ sessionId, abortSignal });
      stopped = false;
    },
    destroy: () => translated(session.destroy()),
  };
}

/** The harness has no error for a session that does not exist, so only the wording tells. */
const isMissing = (error: unknown): boolean =>
  SandboxError.isInstance(error)
    ? error.code === 'NotFound'
    : /\b(not[ _]found|no such|does not exist|404)\b/i.test(messageOf(error));

/** Another package's provider as one of Sandbay's. */
export function fromHarnessProvider(provider: HarnessV1SandboxProvider): Provider {
  if (typeof provider?.createSession !== 'function')
    throw new SandboxError(
      'InvalidInput',
      '`fromHarnessProvider` takes an AI SDK provider, which has `createSession`.',
    );
  const open = async (id: string, opening: PromiseLike<Session> | undefined): Promise<ForeignMachine> => {
    const session = await translated(opening);
    if (!session) throw new SandboxError('NotFound', `${provider.providerId} gave no session for "${id}".`);
    return machineOf(provider, id, session);
  };
  return foreignProvider({
    name: provider.providerId,
    known: { isolation: false },
    create: (sessionId, abortSignal) => open(sessionId, provider.createSession({ sessionId, abortSignal })),
    find:
      provider.resumeSession &&
      ((sessionId, abortSignal) =>
        open(sessionId, provider.resumeSession?.({ sessionId, abortSignal })).catch((error) =>
          isMissing(error) ? undefined : Promise.reject(error),
        )),
  });
}
