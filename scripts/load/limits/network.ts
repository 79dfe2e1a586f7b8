import assert from 'node:assert/strict';
import { once } from 'node:events';
import * as http from 'node:http';
import * as http2 from 'node:http2';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createAuthority } from '../../../core/gateway/authority.ts';
import { Gateway } from '../../../core/gateway/gateway.ts';
import { Names } from '../../../core/machine/host/network/names.ts';
import { Denials } from '../../../core/supervisor/network/program/denials.ts';
import { unwrap } from '../../../core/support/errors/result.ts';
import { listenOnLoopback } from '../../../core/support/streams/socket.ts';
import { limits } from '../../../spec/limits.ts';
import { eventually, range, type Stage } from '../stage.ts';
import { shorten, type Trials } from './trial.ts';

interface Peer {
  readonly socket: Socket;
  heard: string;
}

async function dial(stage: Stage, port: number, bytes: string): Promise<Peer> {
  const peer = { socket: connect(port, '127.0.0.1'), heard: '' };
  stage.defer(() => peer.socket.destroy());
  peer.socket.on('error', () => {}).on('data', (chunk) => (peer.heard += chunk));
  await once(peer.socket, 'connect');
  peer.socket.write(bytes);
  return peer;
}

/** Waits for a whole answer, which must match, and gives its last line. */
async function answer(peer: Peer, pattern: RegExp): Promise<string> {
  const ended = (): boolean => peer.socket.closed || pattern.test(peer.heard);
  await eventually(() => assert(ended(), `No ${pattern} in ${peer.heard.slice(-200)}`));
  assert.match(peer.heard.slice(-1000), pattern);
  return peer.heard.trim().split('\n').at(-1) ?? '';
}

function listen(stage: Stage, server: Server): Promise<number> {
  stage.defer(() => server.close());
  return listenOnLoopback(server, 0);
}

/** A gateway in this process, before one site. A request for `/pad/N` gets a header of N bytes. */
async function gatewayOn(stage: Stage) {
  const site = http.createServer(
    { maxHeaderSize: 2 * limits.gatewayHeadBytes, keepAliveTimeout: 0 },
    ({ url = '' }, response) => {
      if (url.startsWith('/pad/')) response.setHeader('Pad', 'x'.repeat(Number(url.slice(5))));
      response.end('served');
    },
  );
  const host = `site.test:${await listen(stage, site)}`;
  const denials = new Denials(`${stage.scratch}/denials`);
  const gateway = new Gateway({
    policy: { mode: 'custom', allowedHosts: ['site.test'], allowedCIDRs: ['127.0.0.1/32'] },
    authority: createAuthority(),
    upstream: { env: {} },
    onDenial: (denial) => denials.record(denial),
    lookup: async (name) => (name === 'site.test' ? ['127.0.0.1'] : assert.fail('There is no such host.')),
  });
  const port = await listen(
    stage,
    createServer((socket) => gateway.accept(socket)),
  );
  stage.defer(() => gateway.close());
  const get = (path = '/', more = '', to = host): string =>
    `GET http://${to}${path} HTTP/1.1\r\nHost: ${to}\r\n${more}\r\n`;
  return { gateway, denials, get, send: (bytes: string): Promise<Peer> => dial(stage, port, bytes) };
}

/** A connection may pause for half the time, and is closed once it has been silent for all of it. */
async function closesAfter(ms: number, patient: Peer, rest: string, silent: Peer): Promise<string> {
  await sleep(ms / 2);
  assert(!silent.socket.closed, 'It was closed early.');
  patient.heard = '';
  patient.socket.write(rest);
  await answer(patient, /served/);
  await sleep(ms);
  assert(silent.socket.closed, 'It is still open.');
  return `shortened to ${ms} ms: served before it, closed after it`;
}

export const networkTrials = {
  async tunnelConnections(stage) {
    let served = 0;
    const echo = createServer((socket) => {
      served += 1;
      socket.on('error', () => {}).pipe(socket);
    });
    const { port } = await unwrap((await stage.sandbox()).reverseTunnel({ port: await listen(stage, echo) }));
    const peers: Peer[] = [];
    for (const index of range(limits.tunnelConnections)) peers.push(await dial(stage, port, `${index}`));
    await eventually(() => assert(peers.every(({ heard }, index) => heard === `${index}`)));
    const waiting = await dial(stage, port, 'late');
    await sleep(1000);
    assert.equal(served, limits.tunnelConnections);
    peers[0]?.socket.end();
    await answer(waiting, /^late$/);
    return 'one more waits, and is served when another closes';
  },

  async denials(stage) {
    const { denials, get, send } = await gatewayOn(stage);
    const hosts = range(limits.denials + 1).map((index) => `denied-${index}.test`);
    for (const [index, host] of hosts.entries()) {
      await once((await send(get('/', 'Connection: close\r\n', host))).socket, 'close');
      const kept = denials.list().map((denial) => denial.host);
      assert.deepEqual(kept, hosts.slice(0, index + 1).slice(-limits.denials));
    }
    return 'one more pushes out the oldest';
  },

  async gatewayConnections(stage) {
    const { get, send } = await gatewayOn(stage);
    const peers: Peer[] = [];
    for (const _ of range(limits.gatewayConnections)) peers.push(await send(get()));
    for (const peer of peers) await answer(peer, /served/);
    const message = await answer(await send(''), new RegExp(`503.*${limits.gatewayConnections} connections`, 's'));
    assert(peers.every(({ socket }) => !socket.closed));
    peers[0]?.socket.destroy();
    await eventually(async () => answer(await send(get()), /served/));
    return message;
  },

  async gatewayHeadBytes(stage) {
    const { get, send } = await gatewayOn(stage);
    const bytes = limits.gatewayHeadBytes;
    const padded = (size: number): string => get('/', `Pad: ${'x'.repeat(size - get('/', 'Pad: \r\n').length)}\r\n`);
    await answer(await send(padded(bytes)), /served/);
    await answer(await send(get(`/pad/${bytes - 200}`)), /served/);
    await answer(await send(get(`/pad/${bytes}`)), new RegExp(`502.*${bytes / 1024} KiB`, 's'));
    // Node does not count the separators.
    return answer(await send(padded(bytes + 32)), new RegExp(`431.*${bytes / 1024} KiB`, 's'));
  },

  async gatewayPipelinedRequests(stage) {
    const { get, send } = await gatewayOn(stage);
    const edge = await send(get().repeat(limits.gatewayPipelinedRequests));
    await eventually(() => assert.equal(edge.heard.match(/served/g)?.length, limits.gatewayPipelinedRequests));
    const past = await send(get().repeat(limits.gatewayPipelinedRequests + 1));
    await eventually(() => assert(past.socket.closed));
    assert(!edge.socket.closed);
    return 'one more closes that connection alone';
  },

  async jailNames() {
    const names = new Names();
    const [first, second] = range(limits.jailNames).map((at) => names.addressesOf(`${at}.test`));
    assert.equal(names.nameOf(first?.ipv4 ?? ''), '0.test');
    const more = names.addressesOf('more.test');
    assert.deepEqual(
      [first, second, more].map((each) => names.nameOf(each?.ipv6 ?? '')),
      ['0.test', undefined, 'more.test'],
    );
    return 'one more takes the place of the half that was used longest ago';
  },

  async gatewayStreams(stage) {
    const { gateway, send } = await gatewayOn(stage);
    gateway.setTransformations([{ match: { host: 'site.test' }, transform: { headers: { Key: 'value' } } }]);
    const held: http2.ServerHttp2Stream[] = [];
    const site = http2.createServer().on('stream', (stream) => held.push(stream.on('error', () => {})));
    const peer = await send(`CONNECT site.test:${await listen(stage, site)} HTTP/1.1\r\n\r\n`);
    await answer(peer, /200/);
    const session = http2.connect('http://site.test', { createConnection: () => peer.socket }).on('error', () => {});
    await once(session, 'remoteSettings');
    for (const _ of range(limits.gatewayStreams + 1)) session.request().on('error', () => {});
    await eventually(() => assert.equal(held.length, limits.gatewayStreams));
    await sleep(500);
    assert.equal(held.length, limits.gatewayStreams);
    held[0]?.respond({}, { endStream: true });
    await eventually(() => assert.equal(held.length, limits.gatewayStreams + 1));
    return 'one more waits, and is served when another ends';
  },

  async gatewayHandshakeMs(stage) {
    const { get, send } = await gatewayOn(stage);
    const ms = shorten(stage, 'gatewayHandshakeMs', 3000);
    return closesAfter(ms, await send('GET'), get().slice(3), await send('GET'));
  },

  async gatewayIdleMs(stage) {
    const { get, send } = await gatewayOn(stage);
    const ms = shorten(stage, 'gatewayIdleMs', 3000);
    const [patient, silent] = [await send(get()), await send(get())];
    for (const peer of [patient, silent]) await answer(peer, /served/);
    return closesAfter(ms, patient, get(), silent);
  },

  async matcherRegexMs(stage) {
    const { gateway, get, send } = await gatewayOn(stage);
    const match = { host: 'site.test', path: { regex: '^/(a+)+$' } };
    gateway.setTransformations([{ match, transform: { headers: { Key: 'value' } } }]);
    const message = await answer(await send(get(`/${'a'.repeat(80)}!`)), /500.*\r\n\r\n.*\n/s);
    assert(message.includes(`${limits.matcherRegexMs} ms`), message);
    await answer(await send(get(`/${'a'.repeat(16)}!`)), /served/);
    return message;
  },
} satisfies Partial<Trials>;
