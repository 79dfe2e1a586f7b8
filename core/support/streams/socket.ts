import { once } from 'node:events';
import type { Server } from 'node:net';
import { type Duplex, finished } from 'node:stream';
import { toSandboxError } from '../errors/convert.ts';
import type { Content } from '../generated/types.ts';
import { forEachChunk } from './content.ts';
import { fromReadable, writeChunk } from './node.ts';

/** What a socket receives. Cancelling closes it only once all that is being sent down it has left. */
export const fromSocket = (socket: Duplex): ReadableStream<Uint8Array> =>
  fromReadable(socket, () => finished(socket.resume(), { readable: false }, () => socket.destroy()));

/** Sends content down a socket and half-closes it. A failure on either side closes the other. */
export async function pourInto(socket: Duplex, content: Content): Promise<void> {
  const closed = new AbortController();
  socket.once('close', () => closed.abort());
  try {
    await forEachChunk(content, (chunk) => writeChunk(socket, chunk), closed.signal);
    socket.end();
  } catch {
    socket.destroy();
  }
}

/** Gives the port that was bound. */
export async function listenOnLoopback(server: Server, port: number): Promise<number> {
  await once(server.listen({ host: '127.0.0.1', port, exclusive: true }), 'listening').catch((error) => {
    throw toSandboxError(error, `listen on port ${port}`);
  });
  // From here on an error is one connection that could not be accepted.
  server.on('error', () => {});
  const address = server.address();
  return typeof address === 'object' && address !== null ? address.port : port;
}
