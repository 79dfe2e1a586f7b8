import { expect, test } from 'vitest';
import { gitServer } from '../workspace/fixtures/git-server.ts';
import { issueCertificate } from './authority.ts';
import {
  authority,
  authorityFile,
  directory,
  record,
  secureTunnel,
  send,
  startGateway,
  tcpServer,
  tunnel,
  webServer,
  world,
} from './fixtures/network.ts';

const rule = (value = 'real', match = {}) => ({
  match: { host: 'api.test', ...match },
  transform: { headers: { 'X-Key': value } },
});
const keysOf = (site) => site.requests.map((request) => request.headers['x-key']);

// Opens its own tunnel, since Node reads proxy variables only from 22.21 on.
const node = `
const url = new URL(process.argv[1]);
http.request(process.env.https_proxy, { method: 'CONNECT', path: url.host }).end().on('connect', (_, socket) => {
  const createConnection = () => tls.connect({ socket, host: url.hostname });
  https.get(url, { createConnection }, (response) => response.pipe(process.stdout));
});`;

const python = `
import ssl, sys, urllib.request as web
context = ssl.create_default_context()
context.verify_flags |= ssl.VERIFY_X509_STRICT
print(web.urlopen(sys.argv[1], context=context).read().decode())`;

test('curl, Node and Python trust the gateway, and the server alone sees the secret', async () => {
  const { curl, run } = await startGateway({ rules: [rule()] });
  const site = await webServer({ name: 'api.test' });
  const url = `https://api.test:${site.port}/`;
  const results = await Promise.all([
    curl('-H', 'x-key: one', '-H', 'X-KEY: two', '-H', 'Connection: x-key', url),
    run('python3', ['-c', python, url], { SSL_CERT_FILE: authorityFile }),
    run(process.execPath, ['-e', node, url], { NODE_EXTRA_CA_CERTS: authorityFile }),
  ]);
  expect(results).toMatchObject([{ stdout: 'ok' }, { stdout: 'ok' }, { stdout: 'ok' }]);
  expect(keysOf(site)).toEqual(['real', 'real', 'real']);
});

test('git clones a private repository once its token is refreshed', async () => {
  const login = (token) => ({
    match: { host: 'git.test' },
    transform: { headers: { Authorization: `Basic ${btoa(`git:${token}`)}` } },
  });
  const { gateway, run } = await startGateway({ rules: [login('expired')] });
  const git = (...args) =>
    run('git', ['-C', directory, ...args], { GIT_SSL_CAINFO: authorityFile, GIT_TERMINAL_PROMPT: '0' });
  await git('init', 'private');
  await git('-C', 'private', '-c', 'user.name=A', '-c', 'user.email=a@a.test', 'commit', '--allow-empty', '-m', 'Hi');
  await using server = await gitServer({
    root: directory,
    token: 'fresh',
    tls: issueCertificate(world, 'git.test'),
  });
  const clone = () => git('clone', `https://git.test:${server.port}/private/.git`, 'copy');

  expect((await clone()).stderr).toContain('could not read Username');
  gateway.addTransformations([login('fresh')]);
  expect(await clone()).toMatchObject({ exitCode: 0 });
  expect((await git('-C', 'copy', 'log', '--format=%s')).stdout).toBe('Hi');
});

test('brokering works over SOCKS5, and for a host that is an address', async () => {
  const { curl, port } = await startGateway({ rules: [rule('real', { host: '127.0.0.1' })] });
  const site = await webServer({ name: '127.0.0.1' });
  await curl('--proxy', `socks5h://127.0.0.1:${port}`, `https://127.0.0.1:${site.port}/`);
  expect(keysOf(site)).toEqual(['real']);
});

test('a rule does not admit its host', async () => {
  const { port } = await startGateway({ policy: { mode: 'deny-all' }, rules: [rule()] });
  await expect(tunnel(port, `api.test:${(await webServer()).port}`)).rejects.toThrow('403');
});

test.each([
  ['is for another host', { name: 'other.test' }, 'ERR_TLS_CERT_ALTNAME_INVALID'],
  ['has an issuer that is not trusted', { name: 'api.test', signer: authority }, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE'],
])('a server whose certificate %s gets no request', async (_name, options, code) => {
  const { curl } = await startGateway({ rules: [rule()] });
  const site = await webServer(options);
  expect((await curl(`https://api.test:${site.port}/`)).stdout).toContain(`TLS connection to api.test: ${code}`);
  expect(site.requests).toEqual([]);
});

test('neither SNI, Host nor a whole URL steers a secret to another host', async () => {
  const { port } = await startGateway({ rules: [rule()] });
  const site = await webServer({ name: 'api.test' });
  const options = { servername: 'other.test', checkServerIdentity: () => undefined };
  const client = record(await secureTunnel(port, 'api.test', site.port, options));
  client.socket.write('GET / HTTP/1.1\r\nHost: other.test\r\nHost: other.test\r\nX-Forwarded-Host: other.test\r\n\r\n');
  client.socket.write('GET https://other.test/ HTTP/1.1\r\n\r\n');
  await client.until('not a whole URL');
  expect(site.requests).toHaveLength(1);
  expect(site.requests[0].rawHeaders.join()).not.toContain('other.test');
  expect(site.requests[0].socket.servername).toBe('api.test');
});

test('neither naming the host in Host nor a redirect from it draws the secret out', async () => {
  const { curl } = await startGateway({ rules: [rule()] });
  const other = await webServer();
  const location = `http://other.test:${other.port}/`;
  const site = await webServer({
    name: 'api.test',
    handle: (_, response) => response.writeHead(302, { location }).end(),
  });
  await curl('-H', 'Host: api.test', location);
  await curl('--location', `https://api.test:${site.port}/`);
  expect([keysOf(site), keysOf(other)]).toEqual([['real'], [undefined, undefined]]);
});

test('a request that no rule matches goes on as it was sent', async () => {
  const { curl } = await startGateway({ rules: [rule('real', { path: { startsWith: '/v1/' } })] });
  const site = await webServer({ name: 'api.test' });
  const url = `https://api.test:${site.port}`;
  await curl('--path-as-is', '-H', 'X-Key: own', `${url}/v1/a`, `${url}/v1/../a`, `${url}/a`);
  await curl('-X', 'TRACE', `${url}/v1/a`);
  expect(keysOf(site)).toEqual(['real', 'own', 'own', undefined]);
});

test('plain HTTP to loopback gets the secret, in a tunnel or not', async () => {
  const { curl } = await startGateway({ rules: [rule()] });
  const site = await webServer();
  await curl(`http://api.test:${site.port}/`);
  await curl('--proxytunnel', `http://api.test:${site.port}/`);
  expect(keysOf(site)).toEqual(['real', 'real']);
});

test('a change of rules reaches the connections that are open', async () => {
  const { gateway, port } = await startGateway();
  const site = await webServer({ name: 'api.test', handle: (request, response) => response.end(request.url) });
  const blind = record(await tunnel(port, `api.test:${site.port}`));
  gateway.addTransformations([rule('first')]);
  await blind.closed;

  const client = record(await secureTunnel(port, 'api.test', site.port));
  const get = (path) => {
    client.socket.write(`GET ${path} HTTP/1.1\r\n\r\n`);
    return client.until(path);
  };
  await get('/one');
  gateway.addTransformations([rule('second')]);
  expect(() => gateway.setTransformations([rule('third'), rule('bad\n')])).toThrow('line break');
  await get('/two');
  gateway.setTransformations([]);
  await get('/three');
  expect(keysOf(site)).toEqual(['first', 'second', undefined]);

  gateway.setPolicy({ mode: 'deny-all' });
  await client.closed;
});

test('other protocols pass to a host with a rule, whichever side speaks first', async () => {
  const { port } = await startGateway({ rules: [rule()] });
  const greeter = await tcpServer((socket) => socket.write('SSH-2.0-server'));
  const echo = await tcpServer((socket) => socket.pipe(socket));
  await send(port, `CONNECT api.test:${greeter} HTTP/1.1\r\n\r\n`).until('SSH-2.0-server');
  const client = record(await tunnel(port, `api.test:${echo}`));
  client.socket.write('SSH-2.0-client');
  expect(await client.until('client')).toBe('SSH-2.0-client');
});

test('a client that does not trust the gateway leaves no connection behind', async () => {
  const { port } = await startGateway({ rules: [rule()] });
  const ended = Promise.withResolvers();
  const server = await tcpServer((socket) => socket.resume().on('end', ended.resolve));
  await expect(secureTunnel(port, 'api.test', server, { ca: world.certificate })).rejects.toThrow('unable to verify');
  await ended.promise;
});
