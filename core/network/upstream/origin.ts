import { Agent, type ClientRequest, type ClientRequestArgs, request } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { limits } from '../../../spec/limits.ts';
import { isLoopback } from '../addresses.ts';
import { formatTarget } from '../hosts.ts';
import { proxyHeaders } from './proxy-settings.ts';
import type { Route } from './router.ts';

type Secure = (socket: Socket) => Promise<Socket>;

/** The server that one client's HTTP requests go to, over a connection that is kept between them. */
export class Origin extends Agent {
  readonly route: Route;
  readonly #secure: Secure | undefined;
  #unused: Socket | undefined;

  constructor(route: Route, secure?: Secure) {
    super({ keepAlive: true });
    this.route = route;
    this.#secure = secure;
    this.#unused = route.socket;
  }

  /** Whether nobody on the way can read a request. */
  get confidential(): boolean {
    const { address, forwarder } = this.route;
    return this.#secure !== undefined || (forwarder === undefined && address !== undefined && isLoopback(address));
  }

  /** Starts a request, whose Host is the route's whatever the client named. */
  request(method: string, path: string): ClientRequest {
    const { forwarder } = this.route;
    const host = formatTarget(this.route, this.#secure === undefined ? 80 : 443);
    return request({
      agent: this,
      method,
      path: forwarder === undefined ? path : `http://${host}${path}`,
      headers: { Host: host, ...(forwarder && proxyHeaders(forwarder)) },
      maxHeaderSize: limits.gatewayHeadBytes,
    });
  }

  override createConnection(
    _options: ClientRequestArgs,
    done: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    this.#connect().then(
      (socket) => done(null, socket),
      (error: Error) => done(error, this.route.socket),
    );
  }

  override destroy(): void {
    this.#unused?.destroy();
    super.destroy();
  }

  async #connect(): Promise<Socket> {
    const unused = this.#unused;
    this.#unused = undefined;
    const usable = unused?.readable === true && unused.readableLength === 0;
    if (!usable) unused?.destroy();
    const socket = usable ? unused : await this.route.redial();
    // A kept connection that the server has ended must close, or the next request would be sent on it.
    socket.allowHalfOpen = false;
    return (await this.#secure?.(socket)) ?? socket.resume();
  }
}
