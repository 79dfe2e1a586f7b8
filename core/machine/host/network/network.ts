import type { HostSettings } from '../../../support/generated/types.ts';
import { relayProxied } from './proxy-relay.ts';
import { relayRedirected } from './redirect-relay.ts';
import { Refusals } from './refusals.ts';

export interface HostNetwork {
  readonly refusals: Refusals;
  /** Whether programs that ignore proxies are served too. */
  readonly redirected: boolean;
}

/** Opens a jail's ways to its gateway. A host outside a jail has none. */
export function openNetwork({ gateway }: HostSettings): HostNetwork {
  const refusals = new Refusals();
  if (gateway === undefined) return { refusals, redirected: false };
  const { port, redirectPort, socket } = gateway;
  relayProxied(port, socket, refusals);
  return { refusals, redirected: redirectPort !== undefined && relayRedirected(redirectPort, socket, refusals) };
}
