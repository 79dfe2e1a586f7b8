import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  connect,
  constants,
  type Http2Session,
  type Http2Stream,
  type IncomingHttpHeaders,
  type OutgoingHttpHeaders,
  performServerHandshake,
  type ServerHttp2Stream,
  sensitiveHeaders,
} from 'node:http2';
import type { Socket } from 'node:net';
import { limits } from '../../../spec/limits.ts';
import { ignore } from '../../support/errors/convert.ts';
import type { Pair } from '../matchers.ts';
import { Refusal, toRefusal } from '../refusal.ts';
import type { Origin } from '../upstream/origin.ts';
import type { Client } from './client.ts';
import { mayPass, refusalHeaders, type SecretsFor } from './messages.ts';

const { NGHTTP2_CANCEL, NGHTTP2_FLAG_END_STREAM, NGHTTP2_INTERNAL_ERROR, NGHTTP2_REFUSED_STREAM } = constants;

/** The memory is in megabytes. */
const bounds = { maxSessionMemory: 64, maxHeaderListPairs: 1024 };
/** How far a host may send ahead of the program, on one stream. The default would make a distant host slow. */
const windowBytes = 1024 * 1024;

const pairsOf = (headers: IncomingHttpHeaders): Pair[] =>
  Object.entries(headers).flatMap(([name, values = []]) => [values].flat().map((value): Pair => [name, value]));

const passing = (headers: IncomingHttpHeaders, secrets: readonly Pair[]): OutgoingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !/^(:|proxy-)/.test(name) && mayPass(name, secrets)));

/** Events come from inside nghttp2, and Node can loop for ever if a stream or a session is closed from there. */
const close = (what: Http2Stream | Http2Session, code?: number): void =>
  void setImmediate(() => ('rstCode' in what ? what.close(code) : what.close()));

function refuse(stream: ServerHttp2Stream, refusal: Refusal): void {
  if (stream.closed || stream.destroyed) return;
  stream.respond({ ':status': refusal.status, ...Object.fromEntries(refusalHeaders(refusal)) });
  if (!stream.writableEnded) stream.end(`${refusal.message}\n`);
  stream.resume();
}

/** Tells whether the host has ended its answer. Node ends the stream in just the same way at a reset with no error. */
function watchEnd(stream: ClientHttp2Stream): () => boolean {
  const push = stream.push.bind(stream);
  let ended = false;
  stream.push = (chunk: unknown): boolean => {
    ended ||= chunk === null && !stream.closed;
    return push(chunk);
  };
  return () => ended;
}

/** Carries a body and its trailers. `to` waits for trailers, so that a body which was cut short never looks whole. */
function carry(
  from: Http2Stream,
  to: Http2Stream,
  secrets: readonly Pair[],
  isWhole: () => boolean,
  sent: () => void = ignore,
): void {
  let trailers: OutgoingHttpHeaders = {};
  const finish = (): void => {
    if ((from.rstCode && !isWhole()) || to.writableEnded) return;
    from.unpipe(to);
    // A connection that closes destroys its streams, even whole ones that have not been read to their end.
    for (let rest = from.read(); rest !== null; rest = from.read()) to.write(rest);
    to.end();
  };
  // A stream closes only once it has been read to its end.
  const discard = (): void => void from.unpipe(to).resume();
  to.once('aborted', discard).once('close', discard);
  from.once('trailers', (headers) => (trailers = passing(headers, secrets)));
  to.once('wantTrailers', () => {
    // A reset with no error goes on as that, after the bytes that came before it.
    if (!isWhole()) return close(to);
    try {
      to.sendTrailers(trailers);
      setImmediate(sent);
    } catch {
      close(to, NGHTTP2_INTERNAL_ERROR);
    }
  });
  from.once('end', finish).once('close', finish).pipe(to, { end: false });
}

function relayAnswer(outgoing: ClientHttp2Stream, stream: ServerHttp2Stream, host: string): void {
  const isWhole = watchEnd(outgoing);
  let failure: unknown;
  let answered = false;
  // A host may answer and stop reading. The program is told to stop once it has the whole answer.
  const settle = (): void => void (answered && outgoing.destroyed && !stream.state.remoteClose && close(stream));
  const sent = (): void => {
    answered = true;
    settle();
  };
  const guarded = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      failure = error;
      close(outgoing, NGHTTP2_INTERNAL_ERROR);
    }
  };
  outgoing.on('error', (error) => (failure ??= error));
  outgoing.on('headers', (headers) => guarded(() => stream.additionalHeaders(headers)));
  outgoing.on('response', (headers, flags) =>
    guarded(() => {
      const endStream = (flags & NGHTTP2_FLAG_END_STREAM) !== 0;
      stream.respond(headers, { endStream, waitForTrailers: !endStream });
      if (!stream.writableEnded) return carry(outgoing, stream, [], isWhole, sent);
      outgoing.resume();
      setImmediate(sent);
    }),
  );
  outgoing.on('close', () => {
    const { rstCode } = outgoing;
    if (stream.headersSent && (isWhole() || !rstCode)) settle();
    else if (stream.headersSent || (rstCode && rstCode !== NGHTTP2_INTERNAL_ERROR)) close(stream, rstCode);
    else refuse(stream, toRefusal(failure, `get an answer from ${host}`));
  });
  stream.on('close', () => close(outgoing, stream.rstCode || NGHTTP2_CANCEL));
}

/** Nothing that the request says can change the host: its authority is the route's. */
function send(
  stream: ServerHttp2Stream,
  headers: IncomingHttpHeaders,
  onward: ClientHttp2Session,
  origin: Origin,
  secretsFor: SecretsFor,
): void {
  const { ':method': method = '', ':path': url = '' } = headers;
  if (method === 'CONNECT' || !/^(\/|\*$)/.test(url))
    throw new Refusal(400, 'Inside a tunnel, a request takes a path.');
  const fields = pairsOf(headers).filter(([name]) => !name.startsWith(':'));
  const secrets = secretsFor(origin, { method, url, headers: fields }).map(
    ([name, value]): Pair => [name.toLowerCase(), value],
  );
  const endStream = stream.endAfterHeaders;
  const outgoing = onward.request(
    {
      ':method': method,
      ':scheme': origin.scheme,
      ':authority': origin.host,
      ':path': url,
      ...passing(headers, secrets),
      ...Object.fromEntries(secrets),
      // In the table of header compression, a secret could be guessed at by the size of a request.
      [sensitiveHeaders]: secrets.map(([name]) => name),
    },
    { endStream, waitForTrailers: !endStream },
  );
  relayAnswer(outgoing, stream, origin.host);
  if (endStream) stream.resume();
  else carry(stream, outgoing, secrets, () => !stream.closed);
}

/** Carries a client's streams over one connection to its host, or answers each with the reason that there is none. */
export function relayHttp2(
  client: Client,
  socket: Socket,
  server: Socket | Refusal,
  origin: Origin,
  secretsFor: SecretsFor,
): void {
  if (!socket.readable || !(server instanceof Refusal || server.readable)) {
    client.close();
    return;
  }
  const maxHeaderListSize = limits.gatewayHeadBytes;
  socket.allowHalfOpen = false;
  const session = performServerHandshake(socket, {
    ...bounds,
    settings: { maxHeaderListSize, maxConcurrentStreams: limits.gatewayStreams },
  }).on('error', ignore);
  const onward =
    server instanceof Refusal
      ? server
      : connect(`${origin.scheme}://${origin.host}`, {
          ...bounds,
          settings: { maxHeaderListSize, enablePush: false, initialWindowSize: windowBytes },
          createConnection: () => Object.assign(server, { allowHalfOpen: false }),
        });
  // The program finishes its streams and connects again, as it would if the host had told it.
  const retire = (): void => close(session);
  if (!(onward instanceof Refusal)) {
    onward.on('error', ignore).on('goaway', retire).on('close', retire);
    onward.once('connect', () => onward.destroyed || onward.setLocalWindowSize(8 * windowBytes));
  }

  let open = 0;
  client.waitAtMost(limits.gatewayIdleMs);
  session.on('stream', (stream, headers) => {
    open += 1;
    client.stopWaiting();
    stream.on('error', ignore).on('close', () => --open === 0 && client.waitAtMost(limits.gatewayIdleMs));
    try {
      if (onward instanceof Refusal) {
        refuse(stream, onward);
        // A new connection may fare better.
        stream.once('close', retire);
      } else if (onward.closed || onward.destroyed) close(stream, NGHTTP2_REFUSED_STREAM);
      else send(stream, headers, onward, origin, secretsFor);
    } catch (error) {
      refuse(stream, toRefusal(error, 'send the request'));
    }
  });
}
