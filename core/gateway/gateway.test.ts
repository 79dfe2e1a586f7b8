import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { describe, expect, test, vi } from 'vitest';
import { limits } from '../../spec/limits.ts';
import { loopback, record, send, startGateway, tcpServer, tunnel, webServer, worldFile } from './fixtures/network.ts';

const ways = {
  HTTP: () => [],
  CONNECT: () => ['--proxytunnel'],
  SOCKS5: (port) => ['--proxy', `socks5h://127.0.0.1:${port}`],
};
const echoServer = () => tcpServer((socket) => socket.pipe(socket));
const socksRequest = (name, port, command = 1) =>
  Buffer.from([5, 1, 0, 5, command, 0, 3, name.length, ...Buffer.from(name), port >> 8, port & 255]);

describe.each(Object.keys(ways))('over %s', (way) => {
  test('curl reaches an allowed address, with one lookup', async () => {
    const { curl, port, lookups, denials } = await startGateway();
    const site = await webServer();
    expect(await curl(...ways[way](port), `http://site.test:${site.port}/a?b`)).toMatchObject({ stdout: 'ok' });
    expect(site.requests).toMatchObject([{ url: '/a?b', headers: { host: `site.test:${site.port}` } }]);
    expect({ lookups, denials }).toEqual({ lookups: ['site.test'], denials: [] });
  });

  test('a name that is not allowed is refused, reported and never looked up', async () => {
    const { curl, port, lookups, denials } = await startGateway({
      policy: { mode: 'custom', allowedHosts: ['a.test'] },
    });
    const site = await webServer();
    const { stderr } = await curl('--fail', ...ways[way](port), `http://SITE.test.:${site.port}/`);
    expect(stderr).toMatch(way === 'SOCKS5' ? /SOCKS5.*\(2\)/ : /403/);
    expect(denials).toEqual([
      { host: 'site.test', port: site.port, rule: 'not in allowedHosts', kind: 'host', at: expect.any(Number) },
    ]);
    expect([lookups, site.requests]).toEqual([[], []]);
  });
});

test('allow-all refuses loopback however it is written, and says why', async () => {
  const { port, denials } = await startGateway({ policy: { mode: 'allow-all' } });
  const site = await webServer();
  const hosts = ['site.test', '127.0.0.1', '2130706433', '0x7f.1', '0177.0.0.1', '0.0.0.0', '[::ffff:7f00:1]'];
  for (const host of hosts) {
    const answer = await send(port, `CONNECT ${host}:${site.port} HTTP/1.1\r\n\r\n`).until(').\n');
    expect(answer).toMatch(/^HTTP\/1.1 403 .*network policy refuses .* \(private address\)/s);
  }
  expect(denials).toMatchObject(hosts.map(() => ({ address: '127.0.0.1', kind: 'address' })));
});

test('of the addresses of a name, only an admitted one is dialled', async () => {
  const policy = { ...loopback, deniedCIDRs: ['127.0.0.1/32'] };
  const { curl } = await startGateway({ policy, lookup: () => ['127.0.0.1', '127.0.0.2'] });
  const denied = await webServer();
  const admitted = net.createServer((socket) => socket.resume().end('HTTP/1.0 200 OK\r\n\r\nadmitted'));
  await once(admitted.listen(denied.port, '127.0.0.2'), 'listening');
  const { stdout } = await curl(`http://site.test:${denied.port}/`).finally(() => admitted.close());
  expect([stdout, denied.requests]).toEqual(['admitted', []]);
});

test('TLS to a host without a rule is not terminated', async () => {
  const { curl } = await startGateway();
  const site = await webServer({ name: 'site.test' });
  expect(await curl('--cacert', worldFile, `https://site.test:${site.port}/`)).toMatchObject({ stdout: 'ok' });
});

test('a new policy closes the connections that it forbids, and only those', async () => {
  const { gateway, port, denials } = await startGateway();
  const echo = await echoServer();
  const site = await webServer({ handle: (_request, response) => response.write('first') });
  const open = record(await tunnel(port, `site.test:${echo}`));
  const stream = send(port, `GET http://site.test:${site.port}/ HTTP/1.1\r\n\r\n`);
  await stream.until('first');

  expect(() => gateway.setPolicy({ mode: 'custom', allowedCIDRs: ['nonsense'] })).toThrow('nonsense');
  gateway.setPolicy({ mode: 'custom', allowedHosts: ['site.test'], allowedCIDRs: ['127.0.0.1/32'] });
  open.socket.write('still here');
  await open.until('still here');

  gateway.setPolicy({ mode: 'deny-all' });
  await Promise.all([open.closed, stream.closed]);
  expect(denials).toMatchObject([{ rule: 'deny-all' }, { rule: 'deny-all' }]);
  await vi.waitFor(() => expect(site.requests[0].socket.destroyed).toBe(true), 10_000);
});

test('a policy set during a lookup decides that connection', async () => {
  const lookup = () => {
    gateway.setPolicy({ mode: 'deny-all' });
    return ['127.0.0.1'];
  };
  const { gateway, port } = await startGateway({ lookup });
  await expect(tunnel(port, `site.test:${await echoServer()}`)).rejects.toThrow('403');
});

test('closing the gateway ends its connections and takes no more', async () => {
  const { gateway, port } = await startGateway();
  const target = `site.test:${await echoServer()}`;
  const open = record(await tunnel(port, target));
  gateway.close();
  await open.closed;
  await expect(tunnel(port, target)).rejects.toThrow();
});

test.each(['CONNECT', 'SOCKS5'])('%s carries early bytes, and an answer after a half-close', async (way) => {
  const { port } = await startGateway();
  const counter = await tcpServer((socket) => {
    let count = 0;
    socket.on('data', (bytes) => (count += bytes.length)).on('end', () => socket.end(`got ${count}`));
  });
  const opening =
    way === 'SOCKS5'
      ? socksRequest('site.test', counter)
      : Buffer.from(`CONNECT site.test:${counter} HTTP/1.1\r\n\r\n`);
  for (const size of [0, 5, 4_000_000]) {
    const client = send(port, Buffer.concat([opening, Buffer.alloc(size)]));
    client.socket.end();
    await client.closed;
    expect(client.text).toMatch(new RegExp(`got ${size}$`));
  }
});

test('a download reaches a slow reader whole, from a server that speaks first', async () => {
  const { port } = await startGateway();
  const content = randomBytes(24 << 20);
  const pieces = [];
  for await (const piece of await tunnel(port, `site.test:${await tcpServer((socket) => socket.end(content))}`)) {
    if (pieces.push(piece) % 20 === 1) await new Promise((resolve) => setTimeout(resolve, 5));
  }
  expect(Buffer.concat(pieces).equals(content)).toBe(true);
});

test('a SOCKS5 request may arrive a byte at a time', async () => {
  const { port } = await startGateway();
  const client = send(port, '');
  client.socket.setNoDelay(true);
  for (const byte of [...socksRequest('site.test', await echoServer()), ...Buffer.from('hi')]) {
    client.socket.write(Buffer.from([byte]));
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  expect(await client.until('hi')).toBe('\x05\0\x05\0\0\x01\0\0\0\0\0\0hi');
});

test.each([
  ['a login', Buffer.from([5, 1, 2]), '\x05\xff'],
  ['UDP', socksRequest('site.test', 1, 3), '\x05\0\x05\x07'],
  ['a name with a NUL', socksRequest('a\0.site.test', 1), '\x05\0\x05\x01'],
  ['a path alone', 'GET / HTTP/1.1\r\nHost: site.test\r\n\r\n', 'whole http:// URL'],
  ['a user in the URL', 'GET http://a.test@site.test/ HTTP/1.1\r\n\r\n', '400'],
  ['CONNECT without a port', 'CONNECT site.test HTTP/1.1\r\n\r\n', 'a host and a port'],
  ['what is not HTTP', 'hello\r\n\r\n', '400'],
  [
    'a huge head',
    `GET http://site.test/ HTTP/1.1\r\nA: ${'a'.repeat(limits.gatewayHeadBytes)}\r\n\r\n`,
    'over the 64 KiB',
  ],
])('asking with %s is refused', async (_name, bytes, answer) => {
  const { port, lookups } = await startGateway();
  await send(port, bytes).until(answer);
  expect(lookups).toEqual([]);
});

test('a name that does not resolve is a failure if allowed, and otherwise a denial', async () => {
  const policy = { ...loopback, allowedHosts: ['gone.test'] };
  const { curl, denials } = await startGateway({ policy, lookup: () => Promise.reject(new Error('ENOTFOUND')) });
  expect((await curl('http://gone.test/')).stdout).toContain('cannot resolve gone.test');
  expect((await curl('http://other.test/')).stdout).toContain('not in allowedHosts');
  expect(denials).toMatchObject([{ host: 'other.test' }]);
});

test('a client that never says where it goes is dropped, and a silent tunnel is not', async () => {
  const { port } = await startGateway();
  const echo = await echoServer();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  try {
    const slow = send(port, 'GET http://site.test/ HT');
    const open = record(await tunnel(port, `site.test:${echo}`));
    vi.advanceTimersByTime(10 * limits.gatewayIdleMs);
    await slow.closed;
    open.socket.write('still here');
    expect(await open.until('here')).toBe('still here');
  } finally {
    vi.useRealTimers();
  }
});

test('connections past the limit are refused until one closes', async () => {
  const { port } = await startGateway();
  const target = `site.test:${await echoServer()}`;
  const limit = vi.spyOn(limits, 'gatewayConnections', 'get').mockReturnValue(1);
  try {
    const first = await tunnel(port, target);
    expect(await send(port, '').until('\r\n\r\n')).toContain('503');
    first.resume().end();
    await vi.waitFor(() => tunnel(port, target), 10_000);
  } finally {
    limit.mockRestore();
  }
});
