import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { NetworkPolicy } from '../../core/index.ts';
import { equal } from './assert.ts';
import type { Defer, Inside } from './inside.ts';

export const loopback = ['127.0.0.0/8', '::1/128'];
export const toLoopback: NetworkPolicy = { mode: 'custom', allowedHosts: ['localhost'], allowedCIDRs: loopback };

export interface Site {
  readonly port: number;
  /** The headers of each request that arrived, by path and query. */
  readonly seen: Map<string, IncomingHttpHeaders>;
  /** Ends the answers to `/hold`. */
  release(): void;
}

/** A web server of the caller's. It answers `served`, and holds the answer to `/hold` open. */
export async function siteHere(defer: Defer, host = '127.0.0.1'): Promise<Site> {
  const seen = new Map<string, IncomingHttpHeaders>();
  const released = Promise.withResolvers<void>();
  const server = createServer((request, response) => {
    seen.set(request.url ?? '', request.headers);
    response.write('served');
    if (request.url === '/hold') void released.promise.then(() => response.end());
    else response.end();
  });
  defer(() => server.close().closeAllConnections());
  await once(server.listen(0, host), 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The test server has no port.');
  return { port: address.port, seen, release: released.resolve };
}

export interface Visit {
  readonly path: string;
  /** Default: `localhost`. */
  readonly host?: string;
  readonly method?: string;
  readonly headers?: Record<string, string>;
  /** `tunnel` asks the proxy to CONNECT, and `direct` ignores it. Default: a plain request to the proxy. */
  readonly way?: 'tunnel' | 'direct';
}

// It ignores NO_PROXY, since the server is on the caller's loopback. With no proxy named, every way is direct.
const visitor = `const http = require('http');
const proxy = process.env.HTTP_PROXY && new URL(process.env.HTTP_PROXY);
const via = proxy && { host: proxy.hostname, port: proxy.port, agent: new http.Agent() };
const visit = ({ host = 'localhost', port, path, method, headers, way }) => new Promise((done) => {
  const authority = host + ':' + port;
  const refused = () => done('refused');
  const send = (options) => http.request({ path, method, headers: { ...headers, host: authority }, ...options }, (response) => {
    if (response.statusCode !== 200) return refused(response.destroy());
    response.on('error', () => {}).on('close', () => done(response.complete ? 'served' : 'cut')).resume();
  }).on('error', refused).end();
  if (!via || way === 'direct') return send({ host, port, agent: new http.Agent() });
  if (way !== 'tunnel') return send({ ...via, path: 'http://' + authority + path });
  http.request({ ...via, method: 'CONNECT', path: authority }).on('error', refused).on('connect', (response, socket) =>
    response.statusCode === 200 ? send({ createConnection: () => socket }) : refused()).end();
});
Promise.all(JSON.parse(process.env.VISITS).map(visit)).then((ends) => process.stdout.write(ends.join(' '), () => process.exit()));`;

/** With these, `node -e "$VISITOR"` makes the visits at once, and prints `served`, `refused` or `cut` for each. */
export const visitorEnv = ({ port }: Site, visits: readonly Visit[]): Record<string, string> => ({
  VISITOR: visitor,
  VISITS: JSON.stringify(visits.map((visit) => ({ ...visit, port }))),
});

export const visit = (inside: Inside, site: Site, visits: readonly Visit[]): Promise<string> =>
  inside.sh('node -e "$VISITOR"', visitorEnv(site, visits));

/** Tries both ways through the proxy, and checks the outcome at both ends. */
export async function expectVisit(
  what: string,
  inside: Inside,
  site: Site,
  outcome: 'served' | 'refused',
  host = 'localhost',
): Promise<void> {
  site.seen.clear();
  const ends = await visit(inside, site, [
    { host, path: '/plain' },
    { host, path: '/tunnel', way: 'tunnel' },
  ]);
  equal(what, ends, `${outcome} ${outcome}`);
  equal(
    `${what}, as the server saw it`,
    [...site.seen.keys()].sort(),
    outcome === 'served' ? ['/plain', '/tunnel'] : [],
  );
}
