import { once } from 'node:events';
import type { Socket } from 'node:net';
import { createServer, type TLSSocket } from 'node:tls';
import { limits } from '../../../spec/limits.ts';
import { tie } from '../../support/streams/sockets.ts';
import type { ServerCertificate } from '../authority.ts';
import { leaveHandshake } from '../upstream/dialer.ts';
import type { Client } from './client.ts';

/** Answers a client's handshake with this certificate, whatever name it asks for. */
export async function terminateTls(
  client: Client,
  certificate: ServerCertificate,
  protocols: string[],
): Promise<Socket> {
  const { socket, signal } = client;
  signal.throwIfAborted();
  client.waitAtMost(limits.gatewayHandshakeMs);
  const server = createServer({ ...certificate, ALPNProtocols: protocols });
  server.on('tlsClientError', () => client.close());
  // A client that distrusts the certificate may just end its side, which must close the connection.
  socket.allowHalfOpen = false;
  server.emit('connection', socket);
  const secured: TLSSocket = (await once(server, 'secureConnection', { signal }))[0];
  client.stopWaiting();
  secured.allowHalfOpen = true;
  tie(secured, signal).once('close', () => client.close());
  await leaveHandshake(signal);
  return secured;
}
