import { lookup as systemLookup } from 'node:dns/promises';
import { isIP, type Socket } from 'node:net';
import { isLoopback, normalizeAddress } from '../addresses.ts';
import { formatTarget, type Target } from '../hosts.ts';
import type { Objection, Policy } from '../policy.ts';
import { Refusal, toRefusal } from '../refusal.ts';
import { type Dialer, ProxyRefusal } from './dialer.ts';
import { type Environment, proxyFor, type UpstreamProxy } from './proxy-settings.ts';

/** Gives the addresses of a name, or rejects. */
export type Lookup = (name: string) => Promise<readonly string[]>;

export interface Destination extends Target {
  /** Absent where no lookup was made, or only the upstream proxy can make it. */
  readonly address?: string | undefined;
}

/** An admitted way to a target. */
export interface Route extends Destination {
  /** The first connection. */
  readonly socket: Socket;
  /** Makes another to the same address. */
  readonly redial: () => Promise<Socket>;
  /** Set when the connections end at this proxy, which takes plain HTTP requests with whole URLs. */
  readonly forwarder?: UpstreamProxy;
}

export interface RouterOptions {
  readonly dialer: Dialer;
  readonly env: Environment;
  readonly lookup: Lookup | undefined;
  /** The policy in force, which may change during any wait. */
  readonly policy: () => Policy;
  readonly deny: (destination: Destination, objection: Objection) => Refusal;
}

/** What a route is for: a plain HTTP request, or bytes of any kind. */
export type Purpose = 'request' | 'tunnel';

export const lookupAll: Lookup = async (name) =>
  (await systemLookup(name, { all: true })).map(({ address }) => address);

/** Holds each target against the policy, and connects to the very address that passed. */
export class Router {
  readonly #options: RouterOptions;

  constructor(options: RouterOptions) {
    this.#options = options;
  }

  /** Rejects with a Refusal. With a `sink`, the route's socket is good only for splicing to that. */
  async open(target: Target, purpose: Purpose, signal: AbortSignal, sink?: Socket): Promise<Route> {
    try {
      const addresses = await this.#admit(target);
      signal.throwIfAborted();
      const scheme = purpose === 'request' || target.port === 80 ? 'http' : 'https';
      // A proxy's loopback is not this machine's.
      const proxy = addresses.some(isLoopback) ? undefined : proxyFor(this.#options.env, scheme, target, addresses);
      if (proxy === undefined) return await this.#direct(target, addresses, signal, sink);
      return await this.#proxied(target, addresses, proxy, purpose, signal);
    } catch (error) {
      throw toRefusal(error, `connect to ${formatTarget(target)}`);
    }
  }

  /** Throws unless the policy in force admits the destination. */
  check(destination: Destination): void {
    const objection = this.#options.policy().decide(destination.host, destination.address, destination.port);
    if (objection !== undefined) throw this.#options.deny(destination, objection);
  }

  /** The target's addresses that the policy admits. None means an allowed name that does not resolve here. */
  async #admit(target: Target): Promise<string[]> {
    const { policy, deny } = this.#options;
    const addresses = isIP(target.host) === 0 ? await this.#resolve(target) : [target.host];
    const admitted = addresses.filter((address) => policy().decide(target.host, address, target.port) === undefined);
    if (admitted.length > 0 || (addresses.length === 0 && policy().names(target.host, target.port))) return admitted;
    const [address] = addresses;
    throw deny(
      { ...target, address },
      policy().decide(target.host, address, target.port) ?? { rule: 'no address', kind: 'denied' },
    );
  }

  async #resolve(target: Target): Promise<string[]> {
    const { policy, deny, lookup = lookupAll } = this.#options;
    const objection = policy().beforeLookup(target.host, target.port);
    if (objection !== undefined) throw deny(target, objection);
    const found = await lookup(target.host).catch(() => []);
    return found.flatMap((address) => normalizeAddress(address) ?? []);
  }

  async #direct(target: Target, addresses: readonly string[], signal: AbortSignal, sink?: Socket): Promise<Route> {
    const { dialer } = this.#options;
    if (addresses.length === 0) throw new Refusal(502, `The sandbox's gateway cannot resolve ${target.host}.`);
    const socket = await dialer.direct(addresses, target.port, signal, sink);
    const address = normalizeAddress(socket.remoteAddress ?? '');
    if (address === undefined) throw new Error('The connection closed at once.');
    return { ...target, address, socket, redial: () => dialer.direct([address], target.port, signal) };
  }

  /** Asks the proxy for a checked address. It gets the name only where it cannot be used otherwise. */
  async #proxied(
    target: Target,
    addresses: readonly string[],
    proxy: UpstreamProxy,
    purpose: Purpose,
    signal: AbortSignal,
  ): Promise<Route> {
    const { dialer, policy } = this.#options;
    let failure: ProxyRefusal | undefined;
    for (const address of addresses) {
      this.check({ ...target, address });
      const redial = (): Promise<Socket> => dialer.through(proxy, { host: address, port: target.port }, signal);
      try {
        return { ...target, address, redial, socket: await redial() };
      } catch (error) {
        if (!(error instanceof ProxyRefusal)) throw error;
        failure = error;
        if (error.byRule) break;
      }
    }
    if (
      failure !== undefined &&
      !(failure.byRule && policy().decide(target.host, undefined, target.port) === undefined)
    )
      throw failure;
    this.check(target);
    // Many proxies tunnel only to port 443.
    const forwarder = purpose === 'request' && proxy.protocol !== 'socks' ? proxy : undefined;
    const redial = (): Promise<Socket> =>
      forwarder ? dialer.toProxy(proxy, signal) : dialer.through(proxy, target, signal);
    return { ...target, forwarder, redial, socket: await redial() };
  }
}
