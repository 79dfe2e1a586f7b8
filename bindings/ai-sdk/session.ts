import { okAsync } from 'neverthrow';
import {
  type Endpoint,
  type Fallible,
  hiddenField,
  keep,
  type Sandbox,
  type SandboxProcess,
  type SetPortsInput,
  type SpawnInput,
  sharedView,
} from '../../core/kit.ts';
import type { HarnessSession, HarnessV1NetworkSandboxSession as NetworkSession } from './framework.ts';
import { restrictedShim, sessionShim } from './shim.generated.ts';

export interface HarnessSessionOptions {
  /** Whether every user of this machine may connect to the session's endpoints. Default: only yours and root. */
  readonly anyUser?: boolean | undefined;
}

type PortOptions = Parameters<NetworkSession['getPortEndpoint']>[0];

interface Origin extends HarnessSessionOptions {
  readonly sessionId?: string | undefined;
  readonly portsChosen?: boolean;
}

export interface SessionState extends HarnessSessionOptions {
  readonly sandbox: Sandbox;
  /** Known when the provider made the sandbox for one session. */
  readonly sessionId: string | undefined;
  /** Nobody has chosen ports, so each bridge may bind a free one. */
  automaticPorts: boolean;
  /** Called once the session is stopped or destroyed. */
  readonly onEnd: Set<() => void>;
}

export interface ForkableSession extends NetworkSession {
  /** A view of the same sandbox with its own ports. `release`, `stop` and `destroy` end only the view's processes. */
  fork(options?: { readonly ports?: readonly number[] }): ForkableSession & { release(): Promise<void> };
}

const behind = hiddenField<SessionState>();

/** What is behind a session that this binding made, or behind its restricted view. */
export const stateOf = (session: HarnessSession): SessionState | undefined => behind.ofOriginal(session);

export function sessionFor(sandbox: Sandbox, { sessionId, portsChosen, anyUser }: Origin = {}): ForkableSession {
  const automaticPorts = !portsChosen && sandbox.capabilities.ports && sandbox.ports.length === 0;
  const state = { sandbox, sessionId, automaticPorts, anyUser, onEnd: new Set<() => void>() };
  const shim = sessionShim(sandbox, state);
  const ending = (end: () => PromiseLike<void>) => async (): Promise<void> => {
    await end();
    for (const listener of state.onEnd) listener();
    state.onEnd.clear();
  };
  const fork: ForkableSession['fork'] = ({ ports: own } = {}) => {
    const view = sessionFor(sharedView(sandbox, own ?? []), { portsChosen: own !== undefined, anyUser });
    return Object.assign(view, { release: async () => view.stop() });
  };
  return behind.attach(Object.assign(shim, { fork, stop: ending(shim.stop), destroy: ending(shim.destroy) }), state);
}

/** A sandbox as a session for `agent.createSession({sandboxSession})`. The harness never stops it. */
export function toHarnessSession(sandbox: Sandbox, { anyUser }: HarnessSessionOptions = {}): ForkableSession {
  // The harness tells its sandbox nothing of a `detach()`, so any session may be a parked one.
  void keep(sandbox);
  return sessionFor(sandbox, { anyUser });
}

export function restricted(sandbox: Sandbox, state: SessionState): NetworkSession['restricted'] {
  const view = behind.attach(restrictedShim(sandbox), state);
  return () => view;
}

export const describe = ({ provider, root, capabilities }: Sandbox): string =>
  `A ${provider} sandbox whose working directory is ${root}. It is ${capabilities.isolation ? '' : 'not '}isolated from the machine that it runs on.`;

/** Detached where that can be, since a bridge must outlive the caller that started it. */
export const spawnDetached = (sandbox: Sandbox, input: SpawnInput): Fallible<SandboxProcess> =>
  sandbox.spawn({ ...input, detached: sandbox.capabilities.detach });

const anyPort = (sandbox: Sandbox, state: SessionState): boolean => state.automaticPorts && sandbox.ports.length === 0;

export const ports = (sandbox: Sandbox, state: SessionState): readonly number[] =>
  anyPort(sandbox, state) ? [0] : sandbox.ports;

export const choosePorts = (sandbox: Sandbox, input: SetPortsInput, state: SessionState): Fallible<void> =>
  sandbox.setPorts(input).map(() => {
    state.automaticPorts = false;
  });

/** Callers ask for `https` of a server that speaks HTTP, expecting a cloud's proxy to add TLS. Loopback needs none. */
export function openPort(sandbox: Sandbox, { port, protocol }: PortOptions, state: SessionState): Fallible<Endpoint> {
  const input = { port, protocol: protocol === 'https' ? 'http' : protocol, anyUser: state.anyUser };
  return (anyPort(sandbox, state) ? sandbox.setPorts({ ports: [0] }) : okAsync()).andThen(() =>
    sandbox.endpoint(input),
  );
}
