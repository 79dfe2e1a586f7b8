import { METHODS } from 'node:http';
import type { Socket } from 'node:net';
import { peek, untilReadable } from '../../support/streams/sockets.ts';

const tlsHandshake = 0x16;

/** What a tunnel carries. It watches the server too, since in some protocols that speaks first. */
export async function sniff(client: Socket, server: Socket): Promise<'tls' | 'http' | 'other'> {
  await untilReadable(client, server);
  const start = peek(client);
  if (start[0] === tlsHandshake) return 'tls';
  const [, method = ''] = /^([A-Z-]+) (?:\/|\* |https?:)/.exec(start.toString('latin1', 0, 32)) ?? [];
  return METHODS.includes(method) ? 'http' : 'other';
}
