import { IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Pair, RequestHead } from '../matchers.ts';
import type { Refusal } from '../refusal.ts';
import type { Origin } from '../upstream/origin.ts';

export type SecretsFor = (origin: Origin, request: RequestHead) => Pair[];

/** Servers and their front ends let these stand in for the host or the path that a rule was matched on. */
const steering =
  /^(forwarded|x-(forwarded-(host|server|prefix|uri)|host|http-host-override|original-(host|url|uri)|rewrite-url))$/i;

/** Whether a header of the client's goes on beside these secrets. */
export const mayPass = (name: string, secrets: readonly Pair[]): boolean =>
  !/^host$/i.test(name) && !(secrets.length > 0 && steering.test(name.replaceAll('_', '-')));

const hopByHop = [
  'connection',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'upgrade',
];

export const headersOf = ({ rawHeaders }: IncomingMessage): Pair[] =>
  rawHeaders.flatMap((name, index) => (index % 2 === 0 ? [[name, rawHeaders[index + 1] ?? ''] as const] : []));

/** The headers that are meant for the far end, in their order and spelling. */
export function endToEndHeaders(message: IncomingMessage): Pair[] {
  const listed = (message.headers.connection ?? '').split(',').map((name) => name.trim().toLowerCase());
  // Without its length, a body would be read as the next request.
  const dropped = new Set([
    ...hopByHop,
    ...listed.filter((name) => !/^(content-length|transfer-encoding)$/.test(name)),
  ]);
  return headersOf(message).filter(([name]) => !dropped.has(name.toLowerCase()));
}

export const hasBody = ({ headers }: IncomingMessage): boolean =>
  headers['transfer-encoding'] !== undefined || Number(headers['content-length'] ?? 0) > 0;

/**
 * Node stops parsing at a request that offers an upgrade, even before its body. Java and `curl --http2` offer one
 * with any POST, so such a request is served as an ordinary one.
 */
export class ProxyRequest extends IncomingMessage {
  // Only declared, since Node's constructor sets `upgrade` before a field of this class could exist.
  declare private offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && (this.method === 'CONNECT' || !hasBody(this));
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = Boolean(offered);
  }
}

export const formatHead = (status: number, headers: readonly Pair[]): Buffer =>
  Buffer.from(
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers.map(([name, value]) => `${name}: ${value}\r\n`).join('')}\r\n`,
    'latin1',
  );

export const refusalHeaders = ({ message }: Refusal): Pair[] => [
  ['Content-Type', 'text/plain; charset=utf-8'],
  ['Content-Length', String(Buffer.byteLength(message) + 1)],
];

/** A whole response, for a socket that no HTTP server writes to. */
export const formatRefusal = (refusal: Refusal): Buffer =>
  Buffer.concat([
    formatHead(refusal.status, [...refusalHeaders(refusal), ['Connection', 'close']]),
    Buffer.from(`${refusal.message}\n`),
  ]);

export function refuse(response: ServerResponse, refusal: Refusal): void {
  if (response.headersSent) response.destroy();
  else
    response
      .writeHead(refusal.status, STATUS_CODES[refusal.status], refusalHeaders(refusal).flat())
      .end(`${refusal.message}\n`);
}
