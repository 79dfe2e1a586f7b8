import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { peek, splice, untilReadable } from '../../../support/streams/sockets.ts';

const tunnel = /^CONNECT \[::1\]:(\d+) /;
const request = /^(\S+ )http:\/\/\[::1\](?::(\d+))?\/?/;
/** The relay for the user's registry on `[::1]` listens on that very port, and would be joined to itself for ever. */
const relayed = /^Via: 1\.1 sandbay$/m;

/** A proxy's client may send its next request, for any host, on the same connection. So this one is the last. */
const forServer = (head: string): string =>
  `${head.replace(request, '$1/').replace(/\r\n(proxy-connection:.*|connection: *(keep-alive|close))/gi, '')}\r\nConnection: close\r\n\r\n`;

async function dial(port: number): Promise<Socket | undefined> {
  if (port > 65_535) return undefined;
  const server = connect({ host: '::1', port, allowHalfOpen: true, noDelay: true }).on('error', () => {});
  return once(server, 'connect').then(
    () => server,
    () => undefined,
  );
}

/**
 * Joins a proxy's client to the sandbox's own server on `[::1]`, if that is what it asks for, and otherwise takes
 * nothing from it. Node's `fetch` and Python's urllib would need `[::1]` in NO_PROXY, which stops httpx from starting.
 */
export async function servedOnLoopback(client: Socket): Promise<boolean> {
  await untilReadable(client);
  const bytes = peek(client);
  const length = bytes.indexOf('\r\n\r\n');
  const head = bytes.toString('latin1', 0, Math.max(length, 0));
  if (relayed.test(head)) return false;
  const [tunnelled, requested] = [tunnel.exec(head), request.exec(head)];
  const server = (tunnelled || requested) && (await dial(Number(tunnelled?.[1] ?? requested?.[2] ?? 80)));
  if (!server) return false;
  client.read(length + 4);
  if (tunnelled) client.write('HTTP/1.1 200 Connection established\r\n\r\n');
  else server.write(forServer(head), 'latin1');
  splice(client, server);
  return true;
}
