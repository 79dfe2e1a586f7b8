import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { record, secureTunnel, send, startGateway, webServer } from '../fixtures/network.ts';

const large = randomBytes(2 ** 20).toString('hex');
const head = `HTTP/1.1 200 OK\r\nContent-Length: ${large.length}\r\n\r\n`;
const bodies = (text) => text.split(/HTTP\/1.1 200 OK\r\n.*?\r\n\r\n/s).slice(1);

describe.each(['plain', 'brokered'])('a large %s download', (kind) => {
  /** `/large` is answered by `serve`, and any other path with its own name. */
  async function connect(serve) {
    const host = 'files.test';
    const handle = (request, response) => (request.url === '/large' ? serve(response) : response.end(request.url));
    const server = await webServer({ name: kind === 'brokered' ? host : undefined, handle });
    const { port, gateway } = await startGateway({
      rules: [{ match: { host }, transform: { headers: { key: 'k' } } }],
    });
    const client = kind === 'plain' ? send(port, '') : record(await secureTunnel(port, host, server.port));
    const prefix = kind === 'plain' ? `http://${host}:${server.port}` : '';
    const get = (path, more = '') => client.socket.write(`GET ${prefix}${path} HTTP/1.1\r\n${more}\r\n`);
    return { client, get, gateway, requests: server.requests };
  }
  const last = 'Connection: close\r\n';

  test('reaches a slow reader whole, and its connection serves the next requests', async () => {
    const { client, get, requests } = await connect((response) => response.end(large));
    client.socket.pause();
    get('/large');
    get('/large');
    get('/next', last);
    await sleep(50);
    client.socket.resume();
    await client.closed;
    expect(bodies(client.text).map((body) => body === large || body.slice(0, 20))).toEqual([true, true, '/next']);
    expect(new Set(requests.map(({ socket }) => socket)).size).toBe(1);
    expect(requests.map(({ headers }) => headers.key)).toEqual(['k', 'k', 'k']);
  });

  test('ends at its length, whatever the server sends after it', async () => {
    const surplus = 'HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nsurplus';
    const { client, get } = await connect(({ socket }) => socket.write(head + large + surplus));
    get('/large');
    get('/next', last);
    await client.closed;
    expect(bodies(client.text).map((body) => body === large || body.slice(0, 20))).toEqual([true, '/next']);
  });

  test('closes the client’s connection when it is cut short', async () => {
    const { client, get } = await connect(({ socket }) => socket.end(head + large.slice(0, -1)));
    get('/large');
    await client.closed;
    expect(bodies(client.text)[0].length).toBeLessThan(large.length);
  });

  test.each([
    ['a policy forbids it', ({ gateway }) => gateway.setPolicy({ mode: 'deny-all' })],
    ['the client is gone', ({ client }) => client.socket.destroy()],
  ])('is closed at both ends once %s', async (_, end) => {
    const connection = await connect(({ socket }) => socket.write(`${head}${large.slice(0, 2 ** 20)}half`));
    connection.get('/large');
    await connection.client.until('half');
    const { socket } = connection.requests[0];
    const closed = new Promise((resolve) => socket.once('close', resolve));
    end(connection);
    const more = setInterval(() => socket.write('more'), 5);
    await Promise.all([closed, connection.client.closed]).finally(() => clearInterval(more));
    expect(connection.client.text).not.toContain('more');
  });
});
