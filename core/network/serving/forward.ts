import type { ClientRequest, IncomingMessage, ServerResponse } from 'node:http';
import { formatTarget } from '../hosts.ts';
import type { Pair } from '../matchers.ts';
import { toRefusal } from '../refusal.ts';
import { splice } from '../sockets.ts';
import type { Origin } from '../upstream/origin.ts';
import { endToEndHeaders, formatHead, hasBody, headersOf, refuse } from './messages.ts';

export interface Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** Whether the request offers to switch protocols. */
  readonly upgrade: boolean;
}

/** Servers and their front ends let these stand in for the host or the path that a rule was matched on. */
const steering =
  /^(forwarded|x-(forwarded-(host|server|prefix|uri)|host|http-host-override|original-(host|url|uri)|rewrite-url))$/i;

function setHeaders(outgoing: ClientRequest, { request, upgrade }: Exchange, secrets: readonly Pair[]): void {
  for (const [name, value] of endToEndHeaders(request)) {
    if (/^host$/i.test(name) || (secrets.length > 0 && steering.test(name.replaceAll('_', '-')))) continue;
    outgoing.appendHeader(name, value);
  }
  if (upgrade) outgoing.setHeader('Connection', 'Upgrade').setHeader('Upgrade', request.headers.upgrade ?? '');
  for (const [name, value] of secrets) outgoing.setHeader(name, value);
}

function relayResponse(incoming: IncomingMessage, response: ServerResponse): void {
  // Node frames the body anew, as the client's version of HTTP allows.
  const headers = endToEndHeaders(incoming).filter(
    ([name, value]) => !(/^transfer-encoding$/i.test(name) && /^chunked$/i.test(value)),
  );
  response.sendDate = false;
  response.writeHead(incoming.statusCode ?? 502, incoming.statusMessage, headers.flat()).flushHeaders();
  // A body that was cut short must not look whole.
  incoming.on('error', () => response.destroy());
  incoming.on('end', () => response.addTrailers(trailersOf(incoming)));
  incoming.pipe(response);
}

const trailersOf = ({ trailersDistinct }: IncomingMessage): [string, string][] =>
  Object.entries(trailersDistinct).map(([name, values = []]) => [name, values.join(', ')]);

/** Sends a request on with the secrets set, and streams the answer back. Redirects are the client's to follow. */
export function forward(exchange: Exchange, origin: Origin, path: string, secrets: readonly Pair[]): void {
  const { request, response, upgrade } = exchange;
  const outgoing = origin.request(request.method ?? 'GET', path);
  const fail = (error: unknown): void => {
    request.unpipe(outgoing).resume();
    refuse(response, toRefusal(error, `get an answer from ${formatTarget(origin.route)}`));
  };
  let answered = false;

  outgoing.on('error', (error) => {
    // A server may answer and hang up before it has read the body. The answer counts.
    if (answered) request.resume();
    // A kept connection closed just as it was used. Clients try again when their own does that.
    else if (outgoing.reusedSocket) response.destroy();
    else fail(error);
  });
  outgoing.on('continue', () => request.headers.expect !== undefined && response.writeContinue());
  outgoing.on('response', (incoming) => {
    answered = true;
    try {
      relayResponse(incoming, response);
    } catch (error) {
      fail(error);
      outgoing.destroy();
    }
  });
  outgoing.on('upgrade', (incoming, socket, head) => {
    if (!upgrade) {
      socket.destroy();
      return fail(undefined);
    }
    request.socket.write(formatHead(101, headersOf(incoming)));
    socket.unshift(head);
    splice(request.socket, socket);
  });
  response.once('close', () => {
    if (response.writableFinished && outgoing.writableEnded) return;
    outgoing.destroy();
    request.unpipe(outgoing).resume();
  });

  setHeaders(outgoing, exchange, secrets);
  if (!hasBody(request)) return void outgoing.end();
  outgoing.flushHeaders();
  request.pipe(outgoing);
}
