import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { expect, test } from 'vitest';
import { issueCertificate } from '../authority.ts';
import { listen, loopback, send, startGateway, tcpServer, webServer, world } from '../fixtures/network.ts';
import { proxyFor } from './proxy-settings.ts';

// Only ever text in a request to the proxy below, which connects to loopback whatever it is asked for.
const remote = '192.0.2.1';
const byName = { mode: 'custom', allowedHosts: ['api.test'] };
const byAddress = { ...byName, allowedCIDRs: [remote] };
const unresolved = () => Promise.reject(new Error('ENOTFOUND'));
const rules = [{ match: { host: 'api.test' }, transform: { headers: { 'X-Key': 'real' } } }];

async function companyProxy({ status = () => 200, secure = false } = {}) {
  const asked = [];
  const server = secure ? https.createServer(issueCertificate(world, '127.0.0.1')) : http.createServer();
  server.on('request', (request, response) => {
    asked.push(request);
    response.end('forwarded');
  });
  server.on('connect', (request, socket) => {
    asked.push(request);
    socket.write(`HTTP/1.1 ${status(request.url)} -\r\n\r\n`);
    if (status(request.url) !== 200) return socket.end();
    const onward = net.connect(request.url.split(':').at(-1), '127.0.0.1').on('error', () => socket.destroy());
    socket
      .pipe(onward)
      .pipe(socket)
      .on('error', () => onward.destroy());
  });
  const url = `${secure ? 'https' : 'http'}://user:p%40ss@127.0.0.1:${await listen(server)}`;
  return { asked, env: { https_proxy: url, HTTP_PROXY: url }, hosts: () => asked.map(({ url }) => url.split(':')[0]) };
}

async function fetchThrough(proxy, options) {
  const site = await webServer({ name: 'api.test' });
  const { curl, denials } = await startGateway({ env: proxy.env, rules, ...options });
  await curl(`https://api.test:${site.port}/`);
  return { keys: site.requests.map(({ headers }) => headers['x-key']), denials };
}

test.each([false, true])('the proxy is asked for the address that was checked (TLS to it: %s)', async (secure) => {
  const proxy = await companyProxy({ secure });
  expect((await fetchThrough(proxy, { policy: byAddress, lookup: () => [remote] })).keys).toEqual(['real']);
  expect(proxy.hosts()).toEqual([remote]);
  expect(proxy.asked[0].headers['proxy-authorization']).toBe(`Basic ${btoa('user:p@ss')}`);
});

test('an allowed name that only the proxy can resolve goes to it by name', async () => {
  const proxy = await companyProxy();
  expect((await fetchThrough(proxy, { policy: byName, lookup: unresolved })).keys).toEqual(['real']);
  expect(proxy.hosts()).toEqual(['api.test']);
});

test.each([
  [403, byAddress, [remote, 'api.test']],
  [403, { mode: 'custom', allowedCIDRs: [remote, '0.0.0.0/0'] }, [remote]],
  [502, byAddress, [remote]],
])('a proxy that answers an address with %i, under %j, is asked for %j', async (code, policy, hosts) => {
  const proxy = await companyProxy({ status: (target) => (target.startsWith(remote) ? code : 200) });
  await fetchThrough(proxy, { policy, lookup: () => [remote] });
  expect(proxy.hosts()).toEqual(hosts);
});

test.each([
  ['resolves to a private address', { policy: byName }, 'private address'],
  [
    'cannot be held against deniedCIDRs',
    { policy: { ...byName, deniedCIDRs: [remote] }, lookup: unresolved },
    'cannot',
  ],
])('the proxy never hears of a name that %s', async (_name, options, rule) => {
  const proxy = await companyProxy();
  expect((await fetchThrough(proxy, options)).denials).toMatchObject([{ rule: expect.stringContaining(rule) }]);
  expect(proxy.asked).toEqual([]);
});

test('loopback is reached without the proxy', async () => {
  const proxy = await companyProxy();
  expect((await fetchThrough(proxy, { policy: loopback })).keys).toEqual(['real']);
  expect(proxy.asked).toEqual([]);
});

test('plain HTTP that leaves the machine gets no secret', async () => {
  const proxy = await companyProxy();
  const site = await webServer();
  const url = `http://api.test:${site.port}/a`;
  const checked = await startGateway({ env: proxy.env, rules, policy: byAddress, lookup: () => [remote] });
  const named = await startGateway({ env: proxy.env, rules, policy: byName, lookup: unresolved });
  expect([(await checked.curl(url)).stdout, (await named.curl(url)).stdout]).toEqual(['ok', 'forwarded']);
  expect(proxy.asked[1]).toMatchObject({ url, headers: { 'proxy-authorization': expect.any(String) } });
  expect([...site.requests, ...proxy.asked].filter(({ headers }) => 'x-key' in headers)).toEqual([]);
});

test('plain HTTP gets the secret of a rule that allows that, on the rule’s port alone', async () => {
  const [proxy, site, other] = await Promise.all([companyProxy(), webServer(), webServer()]);
  const plain = rules.map((rule) => ({ ...rule, match: { ...rule.match, port: site.port }, allowPlainHttp: true }));
  const { curl } = await startGateway({ env: proxy.env, rules: plain, policy: byAddress, lookup: () => [remote] });
  await curl(`http://api.test:${site.port}/`, `http://api.test:${other.port}/`);
  expect([...site.requests, ...other.requests].map(({ headers }) => headers['x-key'])).toEqual(['real', undefined]);
});

test('a SOCKS5 proxy is used too, and loses no greeting', async () => {
  const outer = await startGateway();
  const options = { env: { ALL_PROXY: `socks5h://127.0.0.1:${outer.port}` }, policy: byName, lookup: unresolved };
  expect((await fetchThrough(options, options)).keys).toEqual(['real']);
  expect(outer.lookups).toEqual(['api.test']);

  const hasty = await tcpServer((socket) => {
    socket.once('data', () => socket.once('data', () => socket.write('\x05\0\0\x01\0\0\0\0\0\0hello')).write('\x05\0'));
  });
  const { port } = await startGateway({ ...options, env: { ALL_PROXY: `socks5://127.0.0.1:${hasty}` } });
  expect(await send(port, 'CONNECT api.test:22 HTTP/1.1\r\n\r\n').until('hello')).toMatch(/\r\n\r\nhello$/);
});

test("a proxy's refusal is passed on without its password", async () => {
  const { env } = await companyProxy({ status: () => 407 });
  const { port } = await startGateway({ env, policy: byName, lookup: unresolved });
  expect(await send(port, 'CONNECT api.test:443 HTTP/1.1\r\n\r\n').until('status 407')).not.toMatch(/p(@|%40)ss/);
});

test('NO_PROXY takes names, ports and ranges', () => {
  const exempts = (no_proxy) =>
    !proxyFor({ HTTPS_PROXY: 'proxy.test:3128', no_proxy }, 'https', { host: 'a.b.test', port: 443 }, ['10.0.0.1']);
  const yes = ['*', 'a.b.test', 'x.test, B.test', '.b.test', '*.b.test', 'b.test:443', '10.0.0.0/8'];
  expect([...yes, '', 'est', 'b.test:80', '192.168.0.0/16'].filter(exempts)).toEqual(yes);
});

test('a proxy setting that cannot be read is named, and not gone around', () => {
  expect(() => proxyFor({ all_proxy: 'ftp://proxy.test' }, 'http', { host: 'a.test', port: 80 }, [])).toThrow(
    'ALL_PROXY',
  );
});
