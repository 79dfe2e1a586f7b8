import { once } from 'node:events';
import {
  createServer,
  type IncomingMessage,
  request as plain,
  validateHeaderName,
  validateHeaderValue,
} from 'node:http';
import { request as secure } from 'node:https';
import { connect } from 'node:net';
import { type Duplex, duplexPair, pipeline } from 'node:stream';
import { ignore } from '../../support/errors/convert.ts';

/** Where another framework's provider serves a port. */
interface PortUrl {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>> | undefined;
}

/** A cloud's proxy wants its own host name, TLS and perhaps a token, so each request is made anew. */
function relayHttp(url: URL, headers: PortUrl['headers']): Duplex {
  const tls = url.protocol === 'https:' || url.protocol === 'wss:';
  const forward = ({ method, url: target = '/', headers: given }: IncomingMessage): ReturnType<typeof plain> => {
    const query = url.search && (target.includes('?') ? '&' : '?') + url.search.slice(1);
    const path = url.pathname.replace(/\/$/, '') + target + query;
    const options = { method, path, agent: false, headers: { ...given, host: url.host, ...headers } };
    return (tls ? secure : plain)(`${tls ? 'https' : 'http'}://${url.host}`, options);
  };
  const [near, far] = duplexPair();
  near.once('close', () => far.destroy());
  far.on('error', ignore).once('close', () => far.writableFinished || near.destroy());
  const head = ({ statusCode, statusMessage, rawHeaders }: IncomingMessage, without = ''): string => {
    const rows = rawHeaders.flatMap((name, at) =>
      at % 2 === 0 && name.toLowerCase() !== without ? [`${name}: ${rawHeaders[at + 1]}\r\n`] : [],
    );
    return `HTTP/1.1 ${statusCode} ${statusMessage}\r\n${rows.join('')}\r\n`;
  };
  const server = createServer((request, response) => {
    const onward = forward(request).on('error', () => near.destroy());
    response.once('close', () => onward.destroy());
    request.pipe(onward).once('response', (answer: IncomingMessage) => {
      // Node reads a status below 100, but throws when it is to write one.
      const { statusCode = 0 } = answer;
      pipeline(answer, response.writeHead(statusCode < 100 ? 502 : statusCode, answer.rawHeaders), ignore);
    });
  }).on('upgrade', (request, socket, early) => {
    const onward = forward(request).on('error', () => near.destroy());
    socket.once('close', () => onward.destroy());
    onward.once('response', (answer) => {
      socket.write(head(answer, 'transfer-encoding'), 'latin1');
      pipeline(answer, socket, ignore);
    });
    onward.once('upgrade', (answer, upstream, first) => {
      socket.write(Buffer.concat([Buffer.from(head(answer), 'latin1'), first]));
      upstream.write(early);
      pipeline(socket, upstream, socket, ignore);
    });
    onward.end();
  });
  server.emit('connection', far);
  return near;
}

/** A connection to what a URL serves. A bare one on loopback carries any bytes, and any other HTTP and WebSockets. */
export async function connectToUrl({ url: text, headers = {} }: PortUrl): Promise<Duplex> {
  const url = new URL(text);
  const bare = /^(http|ws):\/\/(127\.0\.0\.1|localhost):\d+\/$/.test(url.href) && Object.keys(headers).length === 0;
  // Inside the relay, nobody could catch what a bad header throws.
  for (const [name, value] of Object.entries(headers)) {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  }
  if (!bare) return relayHttp(url, headers);
  const socket = connect({ host: url.hostname, port: Number(url.port), allowHalfOpen: true });
  await once(socket, 'connect');
  return socket;
}
