import { okAsync } from 'neverthrow';
import type { Endpoint, Fallible, Sandbox, SetPortsInput } from '../../core/kit.ts';
import type { Shims } from './commands.ts';
import type { NetworkSession, ToolSession } from './framework.ts';

export interface HarnessSessionOptions {
  /** Whether every user of this machine may connect to the session's endpoints. Default: only yours and root. */
  readonly anyUser?: boolean | undefined;
}

type PortOptions = Parameters<NetworkSession['getPortEndpoint']>[0];

export interface SessionState extends HarnessSessionOptions, Shims {
  readonly sandbox: Sandbox;
  readonly restrictedView: ToolSession;
  /** Known when the provider made the sandbox for one session. */
  readonly sessionId: string | undefined;
  /** Nobody has chosen ports, so each bridge may bind a free one. */
  automaticPorts: boolean;
  /** Called once the session is stopped or destroyed. */
  readonly onEnd: Set<() => void>;
}

export const restricted =
  (_: Sandbox, state: SessionState): NetworkSession['restricted'] =>
  () =>
    state.restrictedView;

export const describe = ({ provider, root, capabilities }: Sandbox): string =>
  `A ${provider} sandbox whose working directory is ${root}. It is ${capabilities.isolation ? '' : 'not '}isolated from the machine that it runs on.`;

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
