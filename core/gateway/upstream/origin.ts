import { Agent, type ClientRequest, type ClientRequestArgs, request } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { limits } from '../../../spec/limits.ts';
import { isLoopback } from '../addresses.ts';
import { formatTarget } from '../hosts.ts';
import { proxyHeaders } from './proxy-settings.ts';
import type { Route } from './router.ts';

export type Secure = (socket: Socket, protocols?: string[]) => Promise<Socket>;

const isIdle = (socket: Socket | undefined): boolean => socket?.readable === true && socket.readableLength === 0;

function destroyThis(this: Socket): void {
  this.destroy();
}

/** The server that one client's HTTP requests go to, over a connection that is kept between them. */
export class Origin extends Agent {
  readonly route: Route;
  readonly scheme: 'http' | 'https';
  /** What requests name as their host, whatever the client named. */
  readonly host: string;
  readonly #secure: Secure | undefined;
  #unused: Socket | undefined;
  #kept: Socket | undefined;
  #asked = false;

  constructor(route: Route, secure?: Secure) {
    super({ keepAlive: true });
    this.route = route;
    this.scheme = secure ? 'https' : 'http';
    this.host = formatTarget(route, secure ? 443 : 80);
    this.#secure = secure;
    this.#unused = route.socket;
  }

  /** Whether nobody on the way can read a request. */
  get confidential(): boolean {
    const { address, forwarder } = this.route;
    return this.#secure !== undefined || (forwarder === undefined && address !== undefined && isLoopback(address));
  }

  request(method: string, path: string): ClientRequest {
    const { forwarder } = this.route;
    const { host } = this;
    if (!isIdle(this.#kept)) this.#dropKept();
    const reused = this.#kept !== undefined && this.#asked;
    this.#asked = true;
    const outgoing = request({
      agent: this,
      method,
      path: forwarder === undefined ? path : `http://${host}${path}`,
      headers: { Host: host, ...(forwarder && proxyHeaders(forwarder)) },
      maxHeaderSize: limits.gatewayHeadBytes,
    });
    outgoing.reusedSocket ||= reused;
    return outgoing;
  }

  /** Takes a connection for the next request: a new one, or one that left the agent for the length of a body. */
  keep(socket: Socket): void {
    this.#dropKept();
    this.#kept = socket;
    // Whatever a server sends unasked must not be read as the next answer.
    socket.on('data', destroyThis).resume();
  }

  override createConnection(
    _options: ClientRequestArgs,
    done: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    const kept = this.#kept?.off('data', destroyThis);
    this.#kept = undefined;
    Promise.resolve(kept ?? this.open()).then(
      (socket) => done(null, socket),
      (error: Error) => done(error, this.route.socket),
    );
  }

  override destroy(): void {
    this.#unused?.destroy();
    this.#dropKept();
    super.destroy();
  }

  #dropKept(): void {
    this.#kept?.destroy();
    this.#kept = undefined;
  }

  /** Gives a connection that has carried nothing. Over TLS, it offers these protocols. */
  async open(protocols?: string[]): Promise<Socket> {
    const unused = this.#unused;
    this.#unused = undefined;
    const usable = isIdle(unused);
    if (!usable) unused?.destroy();
    const socket = usable && unused ? unused : await this.route.redial();
    // A kept connection that the server has ended must close, or the next request would be sent on it.
    socket.allowHalfOpen = false;
    return (await this.#secure?.(socket, protocols)) ?? socket.resume();
  }
}
