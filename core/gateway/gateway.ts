import type { Socket } from 'node:net';
import { limits } from '../../spec/limits.ts';
import { ignore } from '../support/errors/convert.ts';
import type { NetworkPolicy, RequestTransformation } from '../support/generated/types.ts';
import { dismiss, peek, splice, untilReadable } from '../support/streams/sockets.ts';
import { type Authority, createIssuer, type ServerCertificate } from './authority.ts';
import { formatTarget, type Target } from './hosts.ts';
import { compilePolicy, type Objection, type Policy } from './policy.ts';
import { Refusal, toRefusal } from './refusal.ts';
import { Client } from './serving/client.ts';
import { HttpService } from './serving/http.ts';
import { inspect } from './serving/inspect.ts';
import { formatHead, formatRefusal, type SecretsFor } from './serving/messages.ts';
import { readSocksTarget, socksGranted, socksRefusal, socksVersion } from './serving/socks.ts';
import { compileTransformations, type Transformations } from './transformations.ts';
import { Dialer } from './upstream/dialer.ts';
import type { Environment } from './upstream/proxy-settings.ts';
import { type Destination, type Lookup, type Purpose, type Route, Router } from './upstream/router.ts';

export interface Denial extends Destination, Objection {
  /** Milliseconds since the epoch. */
  readonly at: number;
}

export interface GatewayOptions {
  readonly policy: NetworkPolicy;
  readonly authority: Authority;
  /** The caller's own proxy variables, and the certificates (PEM) that it trusts beside the default roots. */
  readonly upstream: { readonly env: Environment; readonly extraCertificates?: readonly string[] };
  readonly onDenial: (denial: Denial) => void;
  readonly lookup?: Lookup;
}

/** How a protocol answers the request for a tunnel. */
interface Answers {
  readonly granted: Buffer;
  readonly refused: (refusal: Refusal) => Buffer;
}

const connectAnswers: Answers = { granted: formatHead(200, []), refused: formatRefusal };
const socksAnswers: Answers = { granted: socksGranted, refused: socksRefusal };

/** A sandbox's only way out: a proxy that enforces its policy and sets its secrets. */
export class Gateway {
  readonly #clients = new Set<Client>();
  readonly #onDenial: (denial: Denial) => void;
  readonly #certificateFor: (host: string) => ServerCertificate;
  readonly #dialer: Dialer;
  readonly #router: Router;
  readonly #http: HttpService;
  #policy: Policy;
  #transformations = compileTransformations([]);
  #closed = false;
  readonly #secretsFor: SecretsFor = ({ route, confidential }, request) =>
    this.#transformations.headersFor(route, request, confidential);

  constructor({ policy, authority, upstream, onDenial, lookup }: GatewayOptions) {
    this.#policy = compilePolicy(policy);
    this.#onDenial = onDenial;
    this.#certificateFor = createIssuer(authority);
    this.#dialer = new Dialer(upstream.extraCertificates ?? []);
    this.#router = new Router({
      dialer: this.#dialer,
      env: upstream.env,
      lookup,
      policy: () => this.#policy,
      deny: (destination, objection) => this.#deny(destination, objection),
    });
    this.#http = new HttpService({
      connect: (client, target) => this.#connect(client, target, 'request'),
      tunnel: (client, target) => this.#tunnel(client, target, connectAnswers),
      secretsFor: this.#secretsFor,
    });
  }

  /** The hosts that it holds a secret for. */
  get secretHosts(): string[] {
    return this.#transformations.secretHosts;
  }

  /** Serves a connection that speaks HTTP, CONNECT or SOCKS5. */
  accept(socket: Socket): void {
    if (this.#closed || socket.destroyed) return void socket.destroy();
    if (this.#clients.size >= limits.gatewayConnections) {
      const full = new Refusal(503, `The sandbox has ${limits.gatewayConnections} connections open. Close some first.`);
      return void socket.on('error', ignore).end(formatRefusal(full), () => socket.destroy());
    }
    const client = new Client(socket);
    this.#clients.add(client);
    client.signal.addEventListener('abort', () => this.#clients.delete(client));
    this.#greet(client).catch(() => client.close());
  }

  /** Also closes the connections that the new policy forbids, each with a denial. */
  setPolicy(policy: NetworkPolicy): void {
    this.#policy = compilePolicy(policy);
    for (const client of this.#clients) {
      const { route } = client;
      const objection = route && this.#policy.decide(route.host, route.address, route.port);
      if (route === undefined || objection === undefined) continue;
      client.close();
      this.#deny(route, objection);
    }
  }

  setTransformations(rules: readonly RequestTransformation[]): void {
    this.#apply(compileTransformations(rules));
  }

  /** A rule replaces an earlier one with the same match. */
  addTransformations(rules: readonly RequestTransformation[]): void {
    this.#apply(this.#transformations.with(compileTransformations(rules)));
  }

  close(): void {
    this.#closed = true;
    this.#transformations = compileTransformations([]);
    for (const client of this.#clients) client.close();
  }

  #apply(transformations: Transformations): void {
    this.#transformations = transformations;
    // A client that connects again gets a tunnel in which the rule can be applied.
    for (const client of this.#clients) {
      if (client.state === 'blind' && client.route && transformations.covers(client.route)) client.close();
    }
  }

  #deny({ host, port, address }: Destination, { rule, kind }: Objection): Refusal {
    this.#onDenial({ host, port, ...(address !== undefined && { address }), rule, kind, at: Date.now() });
    return new Refusal(403, `The sandbox's network policy refuses ${formatTarget({ host, port })} (${rule}).`);
  }

  async #greet(client: Client): Promise<void> {
    await untilReadable(client.socket);
    const [first] = peek(client.socket);
    if (first === undefined) return client.close();
    if (first !== socksVersion) return this.#http.serve(client, client.socket);
    const target = await readSocksTarget(client.socket, client.signal);
    client.stopWaiting();
    if (target !== undefined) await this.#tunnel(client, target, socksAnswers);
  }

  async #connect(client: Client, target: Target, purpose: Purpose): Promise<Route> {
    client.disconnect();
    const sink = client.state === 'blind' ? client.socket : undefined;
    const route = await this.#router.open(target, purpose, client.signal, sink);
    try {
      // The policy may have changed while the connection was being made. From here on, `setPolicy` sees it.
      this.#router.check(route);
    } catch (error) {
      route.socket.destroy();
      throw error;
    }
    client.route = route;
    return route;
  }

  async #tunnel(client: Client, target: Target, answers: Answers): Promise<void> {
    const { socket, signal } = client;
    client.state = this.#transformations.covers(target) ? 'inspected' : 'blind';
    const route = await this.#connect(client, target, 'tunnel').catch((error: unknown) =>
      dismiss(socket, answers.refused(toRefusal(error, 'connect'))),
    );
    if (!route) return;
    // A rule may have come while the connection was being made.
    if (client.state === 'blind' && this.#transformations.covers(route)) return client.close();
    socket.write(answers.granted);
    if (client.state === 'blind') return splice(socket, route.socket);
    await inspect(client, route, {
      secure: (plain, protocols) => this.#dialer.secure(plain, route.host, signal, protocols),
      certificate: () => this.#certificateFor(route.host),
      secretsFor: this.#secretsFor,
      serveHttp1: (stream) => this.#http.serve(client, stream),
      portIsNamed: this.#transformations.namesPort(route),
    });
  }
}
