import http2 from 'node:http2';
import net from 'node:net';
import { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { swaps } from '../runs/secrets.ts';
import { issueCertificate } from './authority.ts';
import { listen, secureTunnel, send, startGateway, tcpServer, tunnel, world } from './fixtures/network.ts';
import { compileMatch } from './matchers.ts';
import { offerIn } from './serving/hello.ts';
import { compileTransformations } from './transformations.ts';

// Inputs are strings of bytes, of a few KiB at most. A run that hangs fails by the time limit of its test.
const scale = Number(process.env.PROPERTY_SCALE ?? 1);
const seeded = (runs) => ({ seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: runs * scale, endOnFailure: true });
const bytes = (maxLength) =>
  fc.string({ unit: fc.integer({ min: 0, max: 255 }).map((code) => String.fromCharCode(code)), maxLength });
const words = (...list) =>
  fc
    .array(fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...list) }, bytes(3)), { maxLength: 8 })
    .map((parts) => parts.join(''));
const number = (value, width) => Buffer.from(value.toString(16).padStart(2 * width, '0'), 'hex').toString('latin1');
const counted = (part) => number(part.length, 1) + part;
const ignore = () => {};

/** Valid messages with a few bytes changed, which get further into a parser than noise does. */
const damaged = (valid) =>
  fc
    .tuple(valid, fc.array(fc.tuple(fc.nat(4096), fc.nat(3), bytes(3)), { maxLength: 2 }))
    .map(([message, edits]) =>
      edits.reduce(
        (all, [at, cut, put]) => all.slice(0, at % all.length) + put + all.slice((at % all.length) + cut),
        message,
      ),
    );

const hello = await new Promise((resolve) => {
  const socket = new Duplex({ read: ignore, write: (chunk) => resolve(chunk.toString('latin1')) });
  tls.connect({ socket, servername: 'api.test', ALPNProtocols: ['h2', 'http/1.1'], ecdhCurve: 'X25519' });
});

const secret = 'hunter2';
const rules = [{ match: { host: 'api.test' }, transform: { headers: { 'x-key': secret } } }];

/**
 * One server stands for every host, so that changed ports lead nowhere. It has a rule as `api.test`, none as
 * `other.test`, and is refused by any other name or address.
 */
async function fuzz(server, open, inputs, runs) {
  const lookup = (name) => [{ 'api.test': '127.0.0.1', 'other.test': '127.0.0.1' }[name] ?? '127.0.0.3'];
  const [site, forbidden, other] = [await listen(server), await tcpServer(() => dialled++), await tcpServer(overhear)];
  const policy = { mode: 'custom', allowedServers: [`api.test:${site}`, `other.test:${other}`] };
  const { port, lookups } = await startGateway({ policy, rules, lookup });
  let [dialled, elsewhere] = [0, ''];
  function overhear(socket) {
    socket.on('data', (chunk) => (elsewhere += chunk)).end('HTTP/1.1 204 No Content\r\n\r\n');
  }
  const targets = fc.constantFrom(
    ['api.test', site],
    ['other.test', other],
    ['api.test', forbidden],
    ['127.0.0.1', forbidden],
    ['denied.test', site],
  );
  const property = fc.asyncProperty(inputs(targets), fc.nat(64), async (input, split) => {
    const socket = await open(port, site);
    const closed = new Promise((resolve) => socket.on('error', ignore).once('close', resolve));
    socket.on('data', (chunk) => (elsewhere += chunk)).write(input.slice(0, split), 'latin1');
    await new Promise(setImmediate);
    socket.write(input.slice(split), 'latin1');
    // The gateway may rightly wait for more, so the client leaves after a moment.
    await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, 10))]);
    socket.destroy();
    expect([dialled, elsewhere.includes(secret)]).toEqual([0, false]);
  });
  await fc.assert(property, seeded(runs));
  expect(lookups.filter((name) => !/^(api|other)\.test$/.test(name))).toEqual([]);
  await send(port, 'GET http://denied.test/ HTTP/1.1\r\n\r\n').until('403');
  return { port, site };
}

/** Speaks both versions, and notes the hosts that requests with the secret name. */
function secureSite() {
  const named = new Set();
  const options = { ...issueCertificate(world, 'api.test'), allowHTTP1: true };
  const server = http2.createSecureServer(options, (request, response) => {
    const { 'x-key': key, ':authority': authority, host, 'x-forwarded-host': steered } = request.headers;
    if (key) for (const name of [authority, host, steered]) if (name) named.add(name);
    request.on('error', ignore).resume();
    response.end('ok');
  });
  return { server, named };
}

const direct = async (port) => net.connect(port, '127.0.0.1');
const request = (url) =>
  fc
    .tuple(
      fc.constantFrom('GET', 'POST', 'HEAD', 'OPTIONS'),
      url,
      fc.subarray(
        [
          'Host: other.test',
          'X-Forwarded-Host: other.test',
          'Content-Length: 5',
          'Transfer-Encoding: chunked',
          'Connection: upgrade, x-key',
          'Upgrade: websocket',
          'Expect: 100-continue',
        ],
        { maxLength: 3 },
      ),
      fc.constantFrom('', '0\r\n\r\n'),
    )
    .map(([method, target, headers, body]) => [`${method} ${target} HTTP/1.1`, ...headers, '', body].join('\r\n'));
const several = (one) => fc.array(one, { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));
const inTunnel = several(request(fc.constantFrom('/', '*', '//other.test/', 'https://other.test/')));

test('SOCKS5, and what follows it', async () => {
  const inputs = (targets) =>
    damaged(
      fc.tuple(targets, inTunnel).map(([[host, port], rest]) => {
        const address = host === '127.0.0.1' ? '\x01\x7f\0\0\x01' : `\x03${counted(host)}`;
        return `\x05\x01\0\x05\x01\0${address}${number(port, 2)}${rest}`;
      }),
    );
  await fuzz(
    net.createServer((socket) => socket.end()),
    direct,
    inputs,
    100,
  );
});

test('requests to the proxy', async () => {
  const one = (targets) =>
    fc.oneof(
      request(targets.map(([host, port]) => `http://${host}:${port}/`)),
      targets.map(([host, port]) => `CONNECT ${host}:${port} HTTP/1.1\r\n\r\n`),
    );
  const server = net.createServer((socket) => socket.resume().end('HTTP/1.1 204 No Content\r\n\r\n'));
  await fuzz(server, direct, (targets) => damaged(several(one(targets))), 100);
});

test('the start of a tunnel to a host with a rule', async () => {
  const starts = fc.oneof(fc.constant(hello), fc.constant('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n'), inTunnel);
  await fuzz(
    secureSite().server,
    (port, site) => tunnel(port, `api.test:${site}`),
    () => damaged(starts),
    50,
  );
});

const frame = (type, flags, stream, payload = '') =>
  number(payload.length, 3) + number(type, 1) + number(flags, 1) + number(stream, 4) + payload;
const fields = (pairs) => pairs.map(([name, value]) => `\0${counted(name)}${counted(value)}`).join('');
const streamFrames = fc.tuple(
  fc.constantFrom('GET', 'POST', 'HEAD', 'CONNECT'),
  fc.constantFrom('/', '/', '*', 'https://other.test/'),
  fc.subarray([
    ['host', 'other.test'],
    ['x-forwarded-host', 'other.test'],
    ['expect', '100-continue'],
    ['__proto__', 'a'],
  ]),
  fc.constantFrom(4, 5),
  // Data, the last data, trailers, resets and a window update.
  fc.array(
    fc.constantFrom(
      [0, 0, 'data'],
      [0, 1, ''],
      [1, 5, fields([['a', 'b']])],
      [3, 0, number(8, 4)],
      [3, 0, number(0, 4)],
      [3, 0, number(2, 4)],
      [8, 0, number(1, 4)],
    ),
    { maxLength: 3 },
  ),
);
const http2Streams = fc.array(streamFrames, { minLength: 1, maxLength: 5 }).map((streams) =>
  streams
    .map(([method, path, more, flags, rest], index) => {
      const head = [[':method', method], [':scheme', 'https'], [':authority', 'other.test'], [':path', path], ...more];
      return [[1, flags, fields(head)], ...rest]
        .map(([type, bits, payload]) => frame(type, bits, 2 * index + 1, payload))
        .join('');
    })
    .join(''),
);

test.each([
  ['http/1.1', damaged(inTunnel)],
  ['h2', damaged(http2Streams).map((frames) => `PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n${frame(4, 0, 0)}${frames}`)],
])('%s inside TLS', async (protocol, inputs) => {
  const { server, named } = secureSite();
  const open = (port, site, name = protocol) => secureTunnel(port, 'api.test', site, { ALPNProtocols: [name] });
  const { port, site } = await fuzz(server, open, () => inputs, 50);
  const socket = await open(port, site, 'h2');
  const session = http2.connect('https://api.test', { createConnection: () => socket });
  expect(await text(session.request())).toBe('ok');
  session.on('error', ignore).close();
  expect([...named]).toEqual([`api.test:${site}`]);
});

test('the protocols that a handshake offers', async () => {
  const read = (record) => offerIn(Buffer.from(record, 'latin1').subarray(5));
  expect(read(hello)).toEqual(['h2', 'http/1.1']);
  const holdsOnlyItsBytes = (record) => read(record).every((name) => record.includes(name));
  await fc.assert(fc.property(fc.oneof(damaged(fc.constant(hello)), bytes(200)), holdsOnlyItsBytes), seeded(1000));
});

test('a login changes only where a whole part is the placeholder', async () => {
  const placeholder = 'sandbay-placeholder-K';
  const compiled = compileTransformations(swaps([{ name: 'K', host: 'api.test', value: secret }]));
  const set = (value) =>
    compiled.headersFor(
      { host: 'api.test', port: 443 },
      { method: 'GET', url: '/', headers: [['Authorization', value]] },
      true,
    );
  const logins = words(placeholder, ':', '\r\n');
  const swapsWholeParts = (login) => {
    const expected = login.replace(RegExp(`^${placeholder}(?=:|$)|(?<=^[^:]*:)${placeholder}$`, 'g'), secret);
    expect(set(`Basic ${btoa(login)}`).map(([, value]) => value)).toEqual(
      expected === login ? [] : [`Basic ${btoa(expected)}`],
    );
  };
  await fc.assert(fc.property(logins, swapsWholeParts), seeded(500));
  const staysOneHeader = (value) => set(value).every(([, sent]) => /^Basic [\w+/=]+$/.test(sent));
  await fc.assert(fc.property(damaged(logins.map((login) => `Basic ${btoa(login)}`)), staysOneHeader), seeded(500));
});

test('a path that a matcher passes stays below its prefix, however a server reads it', async () => {
  const matches = compileMatch({ host: 'api.test', path: { startsWith: '/v1/' }, queryString: [] });
  const paths = words('/', '..', '.', '%2e', '%2F', '%5c', '%25', '\\', ';', '?', '#', '%', 'a');
  const staysBelow = (rest) => {
    const url = `/v1/${rest}`.replace(/[^!-~]/g, 'x');
    const decoded = url.split('?')[0].replace(/%(2e|2f|5c)/gi, decodeURIComponent);
    const stays = [url, decoded].every((path) => new URL(`http://a${path}`).pathname.startsWith('/v1/'));
    return !matches({ method: 'GET', url, headers: [] }) || stays;
  };
  await fc.assert(fc.property(paths, staysBelow), seeded(2000));
});
