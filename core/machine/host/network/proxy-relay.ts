import { createServer, type Socket } from 'node:net';
import { connectInto, splice } from '../../../support/streams/sockets.ts';
import type { Outlet } from './outlet.ts';
import { servedOnLoopback } from './own-loopback.ts';
import type { Refusals } from './refusals.ts';

const explanation = 'This sandbox has no network: its policy is deny-all, or its gateway is not running.\n';
const refusal = `HTTP/1.1 403 Forbidden\r\nContent-Type: text/plain\r\nContent-Length: ${explanation.length}\r\nConnection: close\r\n\r\n${explanation}`;
const proxyRequest = /^(?:CONNECT (\S{1,300}) |[A-Z]+ http:\/\/(?:[^\s/@]*@)?([^\s/?#]{1,300}))/;
const socksVersion = 5;
const socksRefusal = Uint8Array.of(socksVersion, 0xff);

function refuse(client: Socket, refusals: Refusals): void {
  client.once('data', (first: Buffer) => {
    const [, tunnelled, authority = tunnelled] = proxyRequest.exec(first.toString('latin1', 0, 2048)) ?? [];
    if (authority !== undefined) refusals.record(authority);
    client.end(first[0] === socksVersion ? socksRefusal : refusal);
  });
  client.once('end', () => client.end());
}

function relayToSocket(client: Socket, path: string, refusals: Refusals): void {
  const gateway = connectInto(client, { path, allowHalfOpen: true });
  const absent = (): void => refuse(client, refusals);
  client.once('close', () => gateway.destroy());
  gateway.once('error', absent).once('connect', () => {
    // What the gateway said before it hung up, such as a refusal, must still arrive.
    gateway.off('error', absent).on('error', () => {});
    gateway.once('close', () => client.end().resume());
    client.pipe(gateway).pipe(client);
  });
}

async function relayToOutlet(client: Socket, outlet: Outlet, refusals: Refusals): Promise<void> {
  const lane = await outlet.connect();
  if (lane === 'absent') refuse(client, refusals);
  else if (lane === 'full') client.destroy();
  else splice(client, lane);
}

async function serve(client: Socket, way: string | Outlet, refusals: Refusals): Promise<void> {
  client.on('error', () => {});
  if (await servedOnLoopback(client)) return;
  if (!client.readable) client.destroy();
  else if (typeof way === 'string') relayToSocket(client, way, refusals);
  else await relayToOutlet(client, way, refusals);
}

/** Programs know how to reach a proxy on a port. The only way out is a jail's Unix socket, or a container's pipe. */
export function relayProxied(port: number, way: string | Outlet, refusals: Refusals): void {
  createServer({ allowHalfOpen: true, noDelay: true }, (client) => void serve(client, way, refusals))
    .on('error', (error) => console.error(error))
    .listen(port, '127.0.0.1')
    .unref();
}
