import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { listenOnLoopback } from '../../support/streams/socket.ts';
import { connectToUrl } from './url-port.ts';

const server = createServer(async (incoming, response) => {
  const { url, headers } = incoming;
  if (url.includes('odd')) return void incoming.socket.end('HTTP/1.1 099 Odd\r\nContent-Length: 0\r\n\r\n');
  response.end(JSON.stringify([url, headers.host, headers.token, await text(incoming)]));
}).on('upgrade', ({ headers }, socket) => {
  socket.write(`HTTP/1.1 101 Go\r\nConnection: upgrade\r\nUpgrade: echo\r\nSeen: ${headers.token}\r\n\r\n`);
  socket.on('error', () => {}).pipe(socket);
});
const host = `127.0.0.1:${await listenOnLoopback(server, 0)}`;
afterAll(() => void server.close());

async function ask(options) {
  const socket = await connectToUrl({ url: `http://${host}/port/3000/?key=1`, headers: { token: 'secret' } });
  return request({ createConnection: () => socket, ...options });
}

test('a request gets the host, path, query and headers of the provider’s URL', async () => {
  const [response] = await once((await ask({ method: 'POST', path: '/a?b' })).end('body'), 'response');
  expect(JSON.parse(await text(response))).toEqual(['/port/3000/a?b&key=1', host, 'secret', 'body']);
});

test('an upgraded connection carries bytes both ways', async () => {
  const asked = await ask({ headers: { connection: 'upgrade', upgrade: 'echo' } });
  const [response, socket] = await once(asked.end(), 'upgrade');
  socket.write(Uint8Array.of(0, 255));
  expect([response.headers.seen, ...(await once(socket, 'data'))[0]]).toEqual(['secret', 0, 255]);
  socket.destroy();
});

test('neither a status that HTTP lacks nor a token with a line break ends the process', async () => {
  const [response] = await once((await ask({ path: '/odd' })).end(), 'response');
  expect(response.resume().statusCode).toBe(502);
  await expect(connectToUrl({ url: `http://${host}/`, headers: { token: 'secret\n' } })).rejects.toThrow(/token/);
});
