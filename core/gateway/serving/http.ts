import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { limits } from '../../../spec/limits.ts';
import { errnoOf } from '../../support/errors/convert.ts';
import { dismiss } from '../../support/streams/sockets.ts';
import { parseTarget, type Target } from '../hosts.ts';
import { headTooLarge, Refusal, toRefusal } from '../refusal.ts';
import { Origin } from '../upstream/origin.ts';
import type { Route } from '../upstream/router.ts';
import type { Client } from './client.ts';
import { type Exchange, forward } from './forward.ts';
import { formatRefusal, headersOf, ProxyRequest, refuse, type SecretsFor } from './messages.ts';

export interface HttpOptions {
  readonly connect: (client: Client, target: Target) => Promise<Route>;
  readonly tunnel: (client: Client, target: Target) => Promise<void>;
  readonly secretsFor: SecretsFor;
}

/** Reads HTTP from clients: what they ask of the proxy, and what they send inside a tunnel to a host with a rule. */
export class HttpService {
  readonly #options: HttpOptions;
  readonly #clients = new WeakMap<Duplex, Client>();
  readonly #responses = new WeakMap<Duplex, ServerResponse>();
  readonly #server: Server<typeof ProxyRequest>;

  constructor(options: HttpOptions) {
    this.#options = options;
    // The server never listens, and so never applies its time limits. Each Client keeps its own.
    this.#server = createServer({
      IncomingMessage: ProxyRequest,
      maxHeaderSize: limits.gatewayHeadBytes,
      requireHostHeader: false,
      keepAliveTimeout: 0,
    });
    // Past a count, Node would drop headers that its parser has already framed the body by.
    this.#server.maxHeadersCount = 0;
    const onRequest = (request: IncomingMessage, response: ServerResponse): void =>
      this.#enqueue(request, (client) => this.#exchange(client, { request, response, upgrade: false }));
    this.#server.on('request', onRequest).on('checkContinue', onRequest).on('checkExpectation', onRequest);
    this.#server.on('clientError', (error, socket) => this.#refuseUnread(error, socket));
    this.#server.on('upgrade', (request, socket, head) => {
      this.#takeOver(socket, head);
      this.#enqueue(request, (client) => this.#upgrade(client, request));
    });
    this.#server.on('connect', (request, socket, head) => {
      this.#takeOver(socket, head);
      this.#enqueue(request, (client) => this.#connect(client, request));
    });
  }

  /** `stream` is the client's socket, or the TLS inside it. */
  serve(client: Client, stream: Duplex): void {
    if (client.state === 'inspected') client.waitAtMost(limits.gatewayIdleMs);
    this.#clients.set(stream, client);
    this.#server.emit('connection', stream);
    stream.resume();
  }

  /** Node's own answer would give no reason. */
  #refuseUnread(error: Error, socket: Duplex): void {
    const response = this.#responses.get(socket);
    const refusal =
      errnoOf(error) === 'HPE_HEADER_OVERFLOW'
        ? headTooLarge(431, 'request')
        : new Refusal(400, 'The request is not valid HTTP/1.1.');
    if (socket.writable && (!response?.headersSent || response.writableFinished)) socket.write(formatRefusal(refusal));
    socket.destroy();
  }

  /** Node lets go of a socket at an upgrade or a CONNECT, though a response may yet have to be written to it. */
  #takeOver(socket: Duplex, head: Buffer): void {
    socket.unshift(head);
    socket.on('drain', () => this.#responses.get(socket)?.emit('drain'));
  }

  #enqueue({ socket }: IncomingMessage, serve: (client: Client) => Promise<void>): void {
    const client = this.#clients.get(socket);
    client?.enqueue(() => serve(client));
  }

  async #connect(client: Client, { url = '', socket }: IncomingMessage): Promise<void> {
    const target = client.state === 'proxy' ? parseTarget(url) : undefined;
    if (target === undefined) {
      return dismiss(
        socket,
        formatRefusal(new Refusal(400, 'CONNECT takes a host and a port, such as example.com:443.')),
      );
    }
    client.handOver();
    await this.#options.tunnel(client, target);
  }

  /** Node makes no response for an upgrade, and one that is turned down needs it. */
  #upgrade(client: Client, request: IncomingMessage): Promise<void> {
    const { socket } = request;
    const response = new ServerResponse(request);
    response.shouldKeepAlive = false;
    response.assignSocket(socket);
    response.once('finish', () => dismiss(socket, ''));
    return this.#exchange(client, { request, response, upgrade: true });
  }

  async #exchange(client: Client, exchange: Exchange): Promise<void> {
    const { request, response } = exchange;
    this.#responses.set(request.socket, response);
    try {
      const [origin, url] = await this.#locate(client, request.url ?? '');
      const head = { method: request.method ?? '', url, headers: headersOf(request) };
      forward(exchange, origin, url, this.#options.secretsFor(origin, head));
    } catch (error) {
      refuse(response, toRefusal(error, 'send the request'));
    }
    if (!response.closed) await once(response, 'close', { signal: client.signal });
  }

  /** Where a request goes, and its path there. In a tunnel, nothing that the request says can change the host. */
  async #locate(client: Client, url: string): Promise<[Origin, string]> {
    if (client.state === 'inspected' && client.origin !== undefined) {
      if (url.startsWith('/') || url === '*') return [client.origin, url];
      throw new Refusal(400, 'Inside a tunnel, a request takes a path, not a whole URL.');
    }
    // Not the URL parser, which would rewrite the path.
    const [, authority = '', rest = ''] = /^(?:http|ws):\/\/([^/?#]*)(.*)$/i.exec(url) ?? [];
    const target = parseTarget(authority, 80);
    if (target === undefined) {
      throw new Refusal(
        400,
        "This is the sandbox's proxy. Ask it for a whole http:// URL, or use CONNECT for https://.",
      );
    }
    let { origin } = client;
    if (origin?.route.host !== target.host || origin.route.port !== target.port) {
      origin = new Origin(await this.#options.connect(client, target));
      client.origin = origin;
    }
    return [origin, rest.startsWith('/') ? rest : `/${rest}`];
  }
}
