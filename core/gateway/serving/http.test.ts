import { once } from 'node:events';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, test, vi } from 'vitest';
import { record, secureTunnel, send, startGateway, tcpServer, webServer } from '../fixtures/network.ts';

const rules = [{ match: { host: 'api.test' }, transform: { headers: { 'X-Key': 'real' } } }];
async function echoBody(request, response) {
  const body = `<${await text(request)}>`;
  response.setHeader('Content-Length', body.length).end(body);
}

describe.each(['plain', 'brokered'])('%s HTTP', (way) => {
  async function connect(handle) {
    const { port } = await startGateway({ rules });
    const site = await webServer({ name: way === 'brokered' ? 'api.test' : undefined, handle });
    const socket = way === 'plain' ? net.connect(port, '127.0.0.1') : await secureTunnel(port, 'api.test', site.port);
    const url = way === 'plain' ? `http://api.test:${site.port}/` : '/';
    const ask = (method, headers = [], body = '') =>
      socket.write([`${method} ${url} HTTP/1.1`, ...headers, '', body].join('\r\n'));
    return { site, socket, ask, client: record(socket) };
  }

  test('keeps one connection for requests that are sent ahead', async () => {
    const { site, ask, client } = await connect(echoBody);
    ask('POST', ['Content-Length: 3', 'Proxy-Authorization: Basic YTpi'], 'one');
    ask('HEAD');
    ask('GET', ['Transfer-Encoding: chunked'], '3\r\ntwo\r\n0\r\n\r\n');
    ask('GET', ['Content-Length: 5', 'Connection: content-length'], 'three');
    expect(await client.until('<three>')).toMatch(/<one>.*<two>.*<three>/s);
    expect(new Set(site.requests.map(({ socket }) => socket)).size).toBe(1);
    expect(site.requests[0].headers).not.toHaveProperty('proxy-authorization');
  });

  test('connects again when the server has hung up', async () => {
    const { ask, client } = await connect((request, response) =>
      echoBody(request, response.setHeader('Connection', 'close')),
    );
    ask('POST', ['Content-Length: 3'], 'one');
    ask('POST', ['Content-Length: 3'], 'two');
    expect(await client.until('<two>')).toContain('<one>');
  });

  test('streams both ways, and tells the server when the client leaves', async () => {
    const { site, socket, ask, client } = await connect((request, response) => {
      response.flushHeaders();
      request.pipe(response);
    });
    ask('POST', ['Transfer-Encoding: chunked']);
    await client.until('200 OK');
    socket.write('4\r\nping\r\n');
    await client.until('ping');
    socket.destroy();
    await vi.waitFor(() => expect(site.requests[0].socket.destroyed).toBe(true), 10_000);
  });

  test('holds the server back while the client does not read', async () => {
    const piece = Buffer.alloc(1 << 20);
    const stalled = Promise.withResolvers();
    const { socket, ask } = await connect(async (_request, response) => {
      let sent = 0;
      for (; sent < 128; sent++) {
        response.write(piece);
        if (!(await once(response, 'drain', { signal: AbortSignal.timeout(100) }).catch(() => false))) break;
      }
      stalled.resolve(sent);
    });
    socket.pause();
    ask('GET');
    expect(await stalled.promise).toBeLessThan(128);
  });

  test('does not pass off a broken response as whole', async () => {
    const { site, ask, client } = await connect((_request, response) => response.write('part'));
    ask('GET');
    await client.until('part');
    site.requests[0].socket.destroy();
    await client.closed;
    expect(client.text).toMatch(/part\r\n$/);
  });

  test('leaves Expect: 100-continue to the server', async () => {
    const { site, socket, ask, client } = await connect(echoBody);
    ask('PUT', ['Content-Length: 4', 'Expect: 100-continue']);
    await client.until('100 Continue');
    socket.write('body');
    await client.until('<body>');

    site.server.on('checkContinue', (_request, response) => response.writeHead(413).end('too large'));
    ask('PUT', ['Content-Length: 4', 'Expect: 100-continue']);
    expect((await client.until('too large')).match(/100 Continue/g)).toHaveLength(1);
  });

  test('carries a WebSocket, with the secret in its handshake', async () => {
    const { site, socket, ask, client } = await connect();
    site.server.on('upgrade', ({ headers }, peer) => {
      peer.write(`HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\nkey ${headers['x-key']};`);
      peer.on('data', (bytes) => peer.write(bytes)).on('end', () => peer.end('bye'));
    });
    ask('GET', ['Connection: Upgrade', 'Upgrade: websocket']);
    await client.until('key real;');
    socket.end('frame;');
    await client.closed;
    expect(client.text).toMatch(/^HTTP\/1.1 101 .*key real;frame;bye$/s);
  });

  test('answers an upgrade that is not taken up like any request', async () => {
    const long = 'a'.repeat(300_000);
    const { ask, client } = await connect(async (request, response) => response.end(`<${await text(request)}>${long}`));
    ask('POST', ['Connection: Upgrade', 'Upgrade: h2c', 'Content-Length: 4'], 'body');
    await client.until('<body>');
    ask('GET', ['Connection: Upgrade', 'Upgrade: h2c']);
    await client.closed;
    expect(client.text.endsWith(`<>${long}`)).toBe(true);
  });
});

test('one connection may ask for several hosts, and each is checked', async () => {
  const lookup = (name) => [name === 'denied.test' ? '127.0.0.2' : '127.0.0.1'];
  const { port } = await startGateway({ rules, lookup, policy: { mode: 'allow-all', allowedCIDRs: ['127.0.0.1'] } });
  const site = await webServer({ handle: ({ headers }, response) => response.end(`key ${headers['x-key']}`) });
  const requests = ['api', 'denied', 'other'].map((name) => `GET http://${name}.test:${site.port} HTTP/1.1\r\n\r\n`);
  expect(await send(port, requests.join('')).until('key undefined')).toMatch(/key real.* 403 .*key undefined/s);
});

test.each([
  ['nonsense', 'hello\r\n\r\n'],
  ['a status out of range', 'HTTP/1.1 099 Odd\r\nContent-Length: 0\r\n\r\n'],
  ['an upgrade that was not offered', 'HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: a\r\n\r\n'],
  ['nothing', ''],
])('a server that answers with %s gives a 502', async (_name, answer) => {
  const { port } = await startGateway();
  const server = await tcpServer((socket) => socket.once('data', () => socket.end(answer)));
  const client = send(port, `GET http://site.test:${server}/ HTTP/1.1\r\n\r\n`);
  expect(await client.until('cannot get an answer from site.test')).toContain('502 Bad Gateway');
});
