import { createServer, type Socket } from 'node:net';
import { connectInto } from '../../../support/streams/sockets.ts';
import { servedOnLoopback } from './own-loopback.ts';
import type { Refusals } from './refusals.ts';

const explanation = 'This sandbox has no network: its policy is deny-all, or its gateway is not running.\n';
const refusal = `HTTP/1.1 403 Forbidden\r\nContent-Type: text/plain\r\nContent-Length: ${explanation.length}\r\nConnection: close\r\n\r\n${explanation}`;
const proxyRequest = /^(?:CONNECT (\S{1,300}) |[A-Z]+ http:\/\/(?:[^\s/@]*@)?([^\s/?#]{1,300}))/;
const socksVersion = 5;
const socksRefusal = Uint8Array.of(socksVersion, 0xff);

function relay(client: Socket, path: string, refusals: Refusals): void {
  const gateway = connectInto(client, { path, allowHalfOpen: true });
  const refuse = (): void => {
    client.once('data', (first: Buffer) => {
      const [, tunnelled, authority = tunnelled] = proxyRequest.exec(first.toString('latin1', 0, 2048)) ?? [];
      if (authority !== undefined) refusals.record(authority);
      client.end(first[0] === socksVersion ? socksRefusal : refusal);
    });
    client.once('end', () => client.end());
  };
  client.once('close', () => gateway.destroy());
  gateway.once('error', refuse).once('connect', () => {
    // What the gateway said before it hung up, such as a refusal, must still arrive.
    gateway.off('error', refuse).on('error', () => {});
    gateway.once('close', () => client.end().resume());
    client.pipe(gateway).pipe(client);
  });
}

async function serve(client: Socket, path: string, refusals: Refusals): Promise<void> {
  client.on('error', () => {});
  if (await servedOnLoopback(client)) return;
  if (client.readable) relay(client, path, refusals);
  else client.destroy();
}

/** Programs know how to reach a proxy on a port, and a jail's only way out is a Unix socket. */
export function relayProxied(port: number, path: string, refusals: Refusals): void {
  createServer({ allowHalfOpen: true, noDelay: true }, (client) => void serve(client, path, refusals))
    .on('error', (error) => console.error(error))
    .listen(port, '127.0.0.1')
    .unref();
}
