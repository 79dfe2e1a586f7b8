import { readFileSync } from 'node:fs';
import { createServer, isIPv6, type Socket } from 'node:net';
import { connectInto, splice } from '../../../support/streams/sockets.ts';
import { Names } from './names.ts';
import type { Refusals } from './refusals.ts';
import { resolveNames } from './resolver.ts';

/** The jail gets its route last, and only once its rules are loaded. */
const isRedirected = (): boolean => /^lo\t00000000\t/m.test(readFileSync('/proc/net/route', 'latin1'));

/** Reads back what `redirect.sh` wrote: the port that was dialled is in our address, and the address is the peer's. */
function dialledBy({ localAddress = '', remoteAddress = '' }: Socket): { address: string; port: number } | undefined {
  const [, high, low, hex] = /^(?:(?:::ffff:)?127\.254\.(\d+)\.(\d+)|fd53:([\da-f]+)::)$/.exec(localAddress) ?? [];
  const port = hex ? Number.parseInt(hex, 16) : Number(high) * 256 + Number(low);
  return port > 0 ? { address: remoteAddress.replace(/^::ffff:(?=.*\.)|%.*/, ''), port } : undefined;
}

/** A greeting and a request at once, by RFC 1928. An address travels as a name too. */
const socksRequest = (host: string, port: number): Buffer =>
  Buffer.from([5, 1, 0, 5, 1, 0, 3, host.length, ...Buffer.from(host), port >> 8, port & 255]);

const socksAnswerBytes = 12;

const isGranted = (answer: Buffer): boolean => answer[0] === 5 && answer[3] === 0;

function relay(client: Socket, path: string, names: Names, refusals: Refusals): void {
  // The connection was accepted before anyone judged it, so a reset is the only refusal that is left.
  const refuse = (): void => void (client.destroyed || client.resetAndDestroy());
  const dialled = dialledBy(client.on('error', () => {}));
  if (dialled === undefined) return void client.resetAndDestroy();
  const host = names.nameOf(dialled.address) ?? dialled.address;

  const abandon = (): void => void gateway.destroy();
  const noGateway = (): void => refusals.record(`${isIPv6(host) ? `[${host}]` : host}:${dialled.port}`);
  const accept = (answer: Buffer): void => {
    if (!isGranted(answer)) return void gateway.destroy();
    client.off('close', abandon);
    splice(client, gateway.off('close', refuse).off('end', abandon));
  };
  const gateway = connectInto(client, { path, allowHalfOpen: true }, { length: socksAnswerBytes, accept });
  gateway
    .on('error', () => {})
    .once('error', noGateway)
    .once('end', abandon)
    .once('close', refuse);
  gateway.once('connect', () => {
    gateway.off('error', noGateway).resume().write(socksRequest(host, dialled.port));
    client.once('close', abandon);
  });
}

/** Takes the TCP of programs that ignore proxies to the gateway, if the jail sends that to this port. Tells if it does. */
export function relayRedirected(port: number, path: string, refusals: Refusals): boolean {
  if (!isRedirected()) return false;
  const names = new Names();
  resolveNames(port, names);
  createServer({ allowHalfOpen: true, noDelay: true }, (client) => relay(client, path, names, refusals))
    .on('error', (error) => console.error(error))
    .listen({ port, backlog: 4096 })
    .unref();
  return true;
}
