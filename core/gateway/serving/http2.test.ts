import { once } from 'node:events';
import http2 from 'node:http2';
import { buffer, text } from 'node:stream/consumers';
import tls from 'node:tls';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { issueCertificate } from '../authority.ts';
import {
  listen,
  record,
  secureTunnel,
  startGateway,
  tcpServer,
  tunnel,
  webServer,
  world,
} from '../fixtures/network.ts';

const { NGHTTP2_CANCEL, NGHTTP2_ENHANCE_YOUR_CALM, NGHTTP2_FLAG_END_STREAM } = http2.constants;
const rules = [{ match: { host: 'api.test' }, transform: { headers: { 'X-Key': 'real' } } }];
const post = { ':method': 'POST' };
const ignore = () => {};
const closing = (stream) => new Promise((resolve) => stream.on('error', ignore).resume().once('close', resolve));

function answerOk(stream) {
  stream.respond();
  stream.end('ok');
}

async function http2Server(handle = answerOk, options = issueCertificate(world, 'api.test')) {
  const seen = [];
  const server = options ? http2.createSecureServer(options) : http2.createServer();
  server.on('stream', (stream, headers) => {
    seen.push(headers);
    handle(stream.on('error', ignore), headers);
  });
  return { seen, port: await listen(server) };
}

async function sessionTo(site, secure = true) {
  const { port, gateway } = await startGateway({ rules });
  const socket = secure
    ? await secureTunnel(port, 'api.test', site.port, { ALPNProtocols: ['h2'] })
    : await tunnel(port, `api.test:${site.port}`);
  const session = http2.connect('https://api.test', { createConnection: () => socket }).on('error', ignore);
  onTestFinished(() => session.destroy());
  return { session, gateway };
}

describe.each([true, false])('HTTP/2, with TLS: %s', (secure) => {
  async function connect(handle) {
    const site = await http2Server(handle, secure && undefined);
    return { ...site, ...(await sessionTo(site, secure)) };
  }

  test('streams run side by side and both ways, with their trailers', async () => {
    const { session, seen } = await connect((stream) => {
      let sum;
      stream.respond({}, { waitForTrailers: true });
      stream.on('trailers', (trailers) => (sum = trailers.sum)).on('wantTrailers', () => stream.sendTrailers({ sum }));
      stream.pipe(stream);
    });
    const talk = async (word) => {
      const stream = session.request({ ...post, te: 'trailers' }, { waitForTrailers: true });
      stream.on('wantTrailers', () => stream.sendTrailers({ sum: word })).write(word);
      const [echo] = await once(stream, 'data');
      await vi.waitFor(() => expect(seen).toHaveLength(3), 10_000);
      return `${echo} ${(await once(stream.end(), 'trailers'))[0].sum}`;
    };
    expect(await Promise.all(['a', 'b', 'c'].map(talk))).toEqual(['a a', 'b b', 'c c']);
    expect(seen[2]).toMatchObject({ 'x-key': 'real', te: 'trailers', [http2.sensitiveHeaders]: ['x-key'] });
  });

  test('an answer of trailers alone stays one frame, and ends a request that is still open', async () => {
    const { session } = await connect((stream) => stream.respond({ 'grpc-status': '5' }, { endStream: true }));
    const stream = session.request(post);
    const [headers, flags] = await once(stream, 'response');
    expect([headers['grpc-status'], flags & NGHTTP2_FLAG_END_STREAM]).toEqual(['5', NGHTTP2_FLAG_END_STREAM]);
    await closing(stream);
    expect(stream.rstCode).toBe(0);
  });

  test('a reset reaches the other side with its code, and so does a lost connection', async () => {
    const streams = [];
    const { session } = await connect((stream) => {
      streams.push(stream);
      stream.respond({}, { waitForTrailers: true });
      stream.write('part');
    });
    const started = async () => {
      const stream = session.request(post, { waitForTrailers: true }).on('error', ignore);
      await once(stream, 'data');
      return stream;
    };
    const [cancelled, reset, lost] = [await started(), await started(), await started()];
    cancelled.close(NGHTTP2_CANCEL);
    streams[1].close(NGHTTP2_ENHANCE_YOUR_CALM);
    await Promise.all([closing(streams[0]), closing(reset)]);
    setImmediate(() => streams[2].session.destroy(new Error('lost')));
    await closing(lost);
    expect([streams[0].rstCode, reset.rstCode]).toEqual([NGHTTP2_CANCEL, NGHTTP2_ENHANCE_YOUR_CALM]);
    expect(lost.rstCode).toBeGreaterThan(0);
  });

  test('a stream that is not read holds its server back, and no other stream', async () => {
    const [size, piece] = [16 << 20, Buffer.alloc(1 << 16)];
    let written = 0;
    const { session } = await connect(async (stream, headers) => {
      if (headers[':path'] === '/') return answerOk(stream);
      stream.respond();
      for (; written < size; written += piece.length) if (!stream.write(piece)) await once(stream, 'drain');
      stream.end();
    });
    const slow = session.request({ ':path': '/large' });
    for (let before = -1; before < written; ) {
      before = written;
      for (const _ of [1, 2, 3]) expect(await text(session.request())).toBe('ok');
    }
    expect(written).toBeLessThan(size / 4);
    expect((await buffer(slow)).length).toBe(size);
  });

  test('a slow program gets the whole answer of a host that has left', async () => {
    const left = Promise.withResolvers();
    const { session } = await connect((stream) => {
      const { session: own } = stream;
      stream.respond();
      stream.end(Buffer.alloc(600_000)).on('close', () => setImmediate(() => own.on('close', left.resolve).destroy()));
    });
    const stream = session.request();
    await left.promise;
    expect([(await buffer(stream)).length, stream.rstCode]).toEqual([600_000, 0]);
  });

  test('an answer that comes in the middle of an upload arrives whole', async () => {
    const { session } = await connect((stream) => {
      stream.respond({ ':status': 413 });
      stream.end(Buffer.alloc(200_000));
    });
    const stream = session.request(post).end(Buffer.alloc(4 << 20));
    let length = 0;
    await once(
      stream.on('data', (chunk) => (length += chunk.length)),
      'end',
    );
    expect([length, stream.rstCode]).toEqual([200_000, 0]);
  });

  test('no header steers a secret, and changes of rules and policy reach an open connection', async () => {
    const { session, gateway, seen, port } = await connect();
    await text(session.request({ ':authority': 'other.test', host: 'other.test', 'x-forwarded-host': 'other.test' }));
    expect(JSON.stringify(seen)).not.toContain('other.test');
    const [refused] = await once(session.request({ ':method': 'CONNECT', ':authority': 'other.test:1' }), 'response');
    expect(refused[':status']).toBe(400);
    gateway.setTransformations([]);
    await text(session.request());
    expect(seen.map((headers) => [headers[':authority'], headers['x-key']])).toEqual([
      [`api.test:${port}`, 'real'],
      [`api.test:${port}`, undefined],
    ]);
    gateway.setPolicy({ mode: 'deny-all' });
    await new Promise((resolve) => session.once('close', resolve));
  });
});

test('curl gets HTTP/2 only from a host that speaks nothing else', async () => {
  const { curl } = await startGateway({ rules });
  const certificate = issueCertificate(world, 'api.test');
  const both = http2.createSecureServer({ ...certificate, allowHTTP1: true }, (_, response) => response.end('ok'));
  const [only2, only1] = [await http2Server(), await webServer({ name: 'api.test' })];
  const ask = async (port, version = '--http2') =>
    (await curl(version, '-w', ' %{http_version}', `https://api.test:${port}/`)).stdout;
  expect([await ask(only2.port), await ask(only1.port), await ask(await listen(both))]).toEqual([
    'ok 2',
    'ok 1.1',
    'ok 1.1',
  ]);
  expect([only2.seen[0]['x-key'], only1.requests[0].headers['x-key']]).toEqual(['real', 'real']);
  expect(await ask(only2.port, '--http1.1')).toContain('NO_APPLICATION_PROTOCOL');
});

test('an answer that is given up with no error stays a reset', async () => {
  const site = await http2Server((stream) => {
    stream.respond({}, { waitForTrailers: true });
    stream.write('part', () => setImmediate(() => stream.destroy()));
  }, false);
  // In frames, since Node's client shows no difference.
  const client = record(await tunnel((await startGateway({ rules })).port, `api.test:${site.port}`));
  const [settings, get] = ['\0\0\0\x04\0\0\0\0\0', '\0\0\x06\x01\x05\0\0\0\x01\x82\x86\x84\x01\x01a'];
  client.socket.write(`PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n${settings}${get}`, 'latin1');
  const reset = '\0\0\x04\x03\0\0\0\0\x01\0\0\0\0';
  expect(await client.until(reset)).toContain(`\0\0\x04\0\0\0\0\0\x01part${reset}`);
});

test('a host that cannot prove its name gets no stream, and the program is told why', async () => {
  const site = await http2Server(answerOk, issueCertificate(world, 'other.test'));
  const { session } = await sessionTo(site);
  expect(await text(session.request())).toContain('ERR_TLS_CERT_ALTNAME_INVALID');
  expect(site.seen).toEqual([]);
});

describe('another protocol than HTTP, to a host with a rule,', () => {
  const certificate = issueCertificate(world, 'api.test');
  const echo = (socket) => socket.on('error', ignore).pipe(socket);

  test('passes inside TLS, whichever side speaks first', async () => {
    const { port } = await startGateway({ rules });
    const greeter = await listen(tls.createServer(certificate, (socket) => socket.end('220 ready')));
    expect(await text(await secureTunnel(port, 'api.test', greeter))).toBe('220 ready');
    const client = record(await secureTunnel(port, 'api.test', await listen(tls.createServer(certificate, echo))));
    client.socket.write('*1\r\n$4\r\nPING\r\n');
    expect(await client.until('PING\r\n')).toBe('*1\r\n$4\r\nPING\r\n');
  });

  test('keeps its own TLS if the handshake names it', async () => {
    const { port } = await startGateway({ rules });
    const ALPNProtocols = ['postgresql'];
    const server = await listen(tls.createServer({ ...certificate, ALPNProtocols }, echo));
    const socket = await secureTunnel(port, 'api.test', server, { ALPNProtocols, ca: world.certificate });
    expect(socket.alpnProtocol).toBe('postgresql');
  });

  test('keeps its own TLS on a usual port, unless a rule names that', async () => {
    // Through a proxy, the test can have a port that it does not listen on.
    const secure = tls.createServer(certificate, echo);
    const proxy = await tcpServer((socket) =>
      socket.once('data', () => socket.write('HTTP/1.1 200 OK\r\n\r\n', () => secure.emit('connection', socket))),
    );
    const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy}` };
    const { port, gateway } = await startGateway({ rules, env, lookup: () => [] });
    const connect = () => secureTunnel(port, 'api.test', 6380, { ca: world.certificate });
    expect((await connect()).authorized).toBe(true);
    gateway.setTransformations([{ ...rules[0], match: { host: 'api.test', port: 6380 } }]);
    await expect(connect()).rejects.toThrow('unable to verify');
  });

  test('keeps its own TLS if it starts in the clear', async () => {
    const { port } = await startGateway({ rules });
    const secure = tls.createServer(certificate, echo);
    const server = await tcpServer((socket) =>
      socket.once('data', () => socket.write('S', () => secure.emit('connection', socket))),
    );
    const socket = await tunnel(port, `api.test:${server}`);
    socket.write(Buffer.from('0000000804d2162f', 'hex'));
    await once(socket, 'data');
    const client = record(tls.connect({ socket, host: 'api.test', ca: world.certificate }));
    client.socket.write('query');
    expect(await client.until('query')).toBe('query');
  });
});
