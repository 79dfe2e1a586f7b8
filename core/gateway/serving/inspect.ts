import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { limits } from '../../../spec/limits.ts';
import { ignore } from '../../support/errors/convert.ts';
import { splice } from '../../support/streams/sockets.ts';
import type { ServerCertificate } from '../authority.ts';
import { Refusal, toRefusal } from '../refusal.ts';
import { Origin, type Secure } from '../upstream/origin.ts';
import type { Route } from '../upstream/router.ts';
import type { Client } from './client.ts';
import { peekOffer } from './hello.ts';
import { relayHttp2 } from './http2.ts';
import type { SecretsFor } from './messages.ts';
import { sniff } from './sniff.ts';
import { terminateTls } from './tls.ts';

export interface Inspection {
  readonly secure: Secure;
  readonly certificate: () => ServerCertificate;
  readonly secretsFor: SecretsFor;
  readonly serveHttp1: (stream: Socket) => void;
  /** Whether a rule names the route's port, and not just its host. */
  readonly portIsNamed: boolean;
}

/** Mail, LDAP, AMQP, Redis, MQTT, Kafka and MongoDB, whose clients often bring an authority or certificate of their own. */
const otherTlsPorts = [465, 993, 995, 636, 5671, 6379, 6380, 8883, 9093, 27_017];

const protocolOf = (socket: Socket | undefined): unknown => socket instanceof TLSSocket && socket.alpnProtocol;

/** For a client that speaks both versions. Gives a connection only if the host speaks HTTP/2 alone. */
async function unlessHttp1(origin: Origin): Promise<Socket | undefined> {
  // Offered both, most hosts would choose HTTP/2, which is the slower way through the gateway.
  let server = await origin.open(['http/1.1']).catch(() => undefined);
  if (protocolOf(server) !== 'http/1.1') {
    server?.destroy();
    server = await origin.open(['h2', 'http/1.1']).catch(() => undefined);
  }
  if (protocolOf(server) === 'h2') return server;
  if (server) origin.keep(server);
  return undefined;
}

async function onlyHttp2(origin: Origin): Promise<Socket> {
  const server = await origin.open(['h2']);
  if (protocolOf(server) === 'h2') return server;
  server.destroy();
  throw new Refusal(502, `The program speaks only HTTP/2, and ${origin.host} does not.`);
}

async function inspectTls(client: Client, route: Route, inspection: Inspection): Promise<void> {
  client.waitAtMost(limits.gatewayHandshakeMs);
  const offer = await peekOffer(client);
  client.stopWaiting();
  const [http1, http2] = [offer.some((name) => name.startsWith('http/1.')), offer.includes('h2')];
  const foreign = offer.length > 0 || (otherTlsPorts.includes(route.port) && !inspection.portIsNamed);
  if (!http1 && !http2 && foreign) return splice(client.socket, route.socket);

  const origin = new Origin(route, inspection.secure);
  client.origin = origin;
  const server = http2
    ? await (http1 ? unlessHttp1 : onlyHttp2)(origin).catch((error: unknown) => toRefusal(error, 'connect'))
    : undefined;
  const stream = await terminateTls(client, inspection.certificate(), server ? ['h2'] : ['http/1.1', 'http/1.0']);
  if (server) return relayHttp2(client, stream, server, origin, inspection.secretsFor);
  if (offer.length === 0) {
    // Only what is said inside tells HTTP from another protocol.
    const unnamed = await origin.open([]).catch(ignore);
    if (unnamed && (await sniff(stream, unnamed)) !== 'http') return splice(stream, unnamed);
    if (unnamed) origin.keep(unnamed);
  }
  inspection.serveHttp1(stream);
}

/** Serves a tunnel to a host that has a rule. HTTP gets its secrets, and any other protocol passes without them. */
export async function inspect(client: Client, route: Route, inspection: Inspection): Promise<void> {
  const protocol = await sniff(client.socket, route.socket);
  if (protocol === 'tls') return inspectTls(client, route, inspection);
  if (protocol === 'other') return splice(client.socket, route.socket);
  client.origin = new Origin(route);
  if (protocol === 'h2') relayHttp2(client, client.socket, route.socket, client.origin, inspection.secretsFor);
  else inspection.serveHttp1(client.socket);
}
