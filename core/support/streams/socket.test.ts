import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { fromSocket, listenOnLoopback, pourInto } from './socket.ts';

test('a socket whose input is cancelled still sends all of its output, and then closes', async () => {
  const server = createServer({ allowHalfOpen: true });
  const client = connect({ host: '127.0.0.1', port: await listenOnLoopback(server, 0), allowHalfOpen: true });
  const [socket] = await once(server, 'connection');
  server.close();
  const closed = once(socket, 'close');
  void pourInto(socket, Buffer.alloc(30_000_000));
  await fromSocket(socket).cancel();
  expect((await buffer(fromSocket(client))).length).toBe(30_000_000);
  await closed;
  client.destroy();
});
