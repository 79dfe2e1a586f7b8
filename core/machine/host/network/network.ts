import type { HostSettings } from '../../../support/generated/types.ts';
import { Outlet } from './outlet.ts';
import { relayProxied } from './proxy-relay.ts';
import { relayRedirected } from './redirect-relay.ts';
import { Refusals } from './refusals.ts';

export interface HostNetwork {
  readonly refusals: Refusals;
  /** Whether programs that ignore proxies are served too. */
  readonly redirected: boolean;
  /** Where the gateway shares no socket with the sandbox. */
  readonly outlet?: Outlet;
}

/** Opens the ways of a jail or a container to its gateway. Any other host has none. */
export function openNetwork({ gateway }: HostSettings): HostNetwork {
  const refusals = new Refusals();
  if (gateway === undefined) return { refusals, redirected: false };
  const { port, redirectPort, socket } = gateway;
  if (socket === undefined) {
    const outlet = new Outlet();
    relayProxied(port, outlet, refusals);
    return { refusals, redirected: false, outlet };
  }
  relayProxied(port, socket, refusals);
  return { refusals, redirected: redirectPort !== undefined && relayRedirected(redirectPort, socket, refusals) };
}
