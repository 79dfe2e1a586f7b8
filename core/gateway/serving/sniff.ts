import { METHODS } from 'node:http';
import type { Socket } from 'node:net';
import { peek, untilReadable } from '../../support/streams/sockets.ts';

const tlsHandshake = 0x16;

/** The frame that an HTTP/2 server may send before it has heard the client. */
const isSettings = (bytes: Buffer): boolean => /^00.{4}040{10}/.test(bytes.toString('hex', 0, 9));

/** What a tunnel carries. It watches the server too, since in some protocols that speaks first. */
export async function sniff(client: Socket, server: Socket): Promise<'tls' | 'http' | 'h2' | 'other'> {
  await untilReadable(client, server);
  if (isSettings(peek(server))) await untilReadable(client);
  const start = peek(client);
  if (start[0] === tlsHandshake && (start[1] ?? 3) === 3) return 'tls';
  const [, method = ''] = /^([A-Z-]+) (?:\/|\* |https?:)/.exec(start.toString('latin1', 0, 32)) ?? [];
  if (method === 'PRI') return 'h2';
  return METHODS.includes(method) ? 'http' : 'other';
}
