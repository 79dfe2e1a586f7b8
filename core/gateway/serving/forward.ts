import type { ClientRequest, IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { splice } from '../../support/streams/sockets.ts';
import { formatTarget } from '../hosts.ts';
import type { Pair } from '../matchers.ts';
import { toRefusal } from '../refusal.ts';
import type { Origin } from '../upstream/origin.ts';
import { BodyRelay } from './body.ts';
import { endToEndHeaders, formatHead, hasBody, headersOf, mayPass, refuse } from './messages.ts';

export interface Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** Whether the request offers to switch protocols. */
  readonly upgrade: boolean;
}

function setHeaders(outgoing: ClientRequest, { request, upgrade }: Exchange, secrets: readonly Pair[]): void {
  for (const [name, value] of endToEndHeaders(request)) {
    if (mayPass(name, secrets)) outgoing.appendHeader(name, value);
  }
  if (upgrade) outgoing.setHeader('Connection', 'Upgrade').setHeader('Upgrade', request.headers.upgrade ?? '');
  for (const [name, value] of secrets) outgoing.setHeader(name, value);
}

function relayResponse(incoming: IncomingMessage, response: ServerResponse): BodyRelay {
  // Node frames the body anew, as the client's version of HTTP allows.
  const headers = endToEndHeaders(incoming).filter(
    ([name, value]) => !(/^transfer-encoding$/i.test(name) && /^chunked$/i.test(value)),
  );
  response.sendDate = false;
  response.writeHead(incoming.statusCode ?? 502, incoming.statusMessage, headers.flat()).flushHeaders();
  return new BodyRelay(incoming, response);
}

const largeBodyBytes = 1024 * 1024;

/** The length of a download that is worth taking past Node's parser, which copies every byte. */
function lengthIfLarge({ request, upgrade }: Exchange, { statusCode, headers }: IncomingMessage): number | undefined {
  const length = Number(headers['content-length']);
  const download =
    request.method === 'GET' && !hasBody(request) && !upgrade && (statusCode === 200 || statusCode === 206);
  const known = headers['transfer-encoding'] === undefined && Number.isSafeInteger(length);
  return download && known && length >= largeBodyBytes ? length : undefined;
}

/** Sends a request on with the secrets set, and streams the answer back. Redirects are the client's to follow. */
export function forward(exchange: Exchange, origin: Origin, path: string, secrets: readonly Pair[]): void {
  const { request, response, upgrade } = exchange;
  const outgoing = origin.request(request.method ?? 'GET', path);
  const fail = (error: unknown): void => {
    request.unpipe(outgoing).resume();
    refuse(response, toRefusal(error, `get an answer from ${formatTarget(origin.route)}`));
  };
  let answered = false;
  let takeOver: ((socket: Socket) => void) | undefined;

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
      const body = relayResponse(incoming, response);
      const length = lengthIfLarge(exchange, incoming);
      if (length === undefined) return;
      takeOver = (socket) =>
        body.continueFrom(socket, length, () => (outgoing.shouldKeepAlive ? origin.keep(socket) : socket.destroy()));
      // With this, Node hands over the socket once it has parsed the bytes at hand.
      Reflect.set(incoming, 'upgrade', true);
    } catch (error) {
      fail(error);
      outgoing.destroy();
    }
  });
  outgoing.on('upgrade', (incoming, socket, head) => {
    if (takeOver) return takeOver(socket);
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
