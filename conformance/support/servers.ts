import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { equal, eventually, Mismatch, promptly } from './assert.ts';
import type { Defer, Inside } from './inside.ts';

const listen = `.listen(0, '127.0.0.1', function () { console.log(this.address().port); });
setTimeout(process.exit, 120000);`;

const programs = {
  // Speaks first, echoes, and has a last word after the client's half-close.
  echo: `require('net').createServer({ allowHalfOpen: true }, (socket) => {
    socket.on('error', () => {}).on('end', () => socket.end('bye')).write('hello');
    socket.pipe(socket, { end: false });
  })${listen}`,
  http: `require('http').createServer((request, response) => {
    response.setHeader('x-seen', request.url + ' ' + request.headers.authorization);
    request.pipe(response);
  })${listen}`,
};

/** Starts a server in the sandbox, and gives its port. It ends with the sandbox. */
export async function serveInside(inside: Inside, kind: keyof typeof programs): Promise<number> {
  await inside.sh('node -e "$PROGRAM" > port 2> server.log &', { PROGRAM: programs[kind] });
  return Number(await inside.awaitFile('port'));
}

/** Starts a server on the caller's loopback, and gives its port. */
export async function serveHere(defer: Defer, serve: (socket: Socket) => void): Promise<number> {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    defer(() => socket.destroy());
    serve(socket.on('error', () => {}));
  });
  defer(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The test server has no port.');
  return address.port;
}

export function dial(defer: Defer, port: number): Socket {
  const socket = connect({ host: '127.0.0.1', port, allowHalfOpen: true }).on('error', () => {});
  defer(() => socket.destroy());
  return socket;
}

/** Sends bytes, half-closes, and gives all that comes back. */
export async function exchange(defer: Defer, port: number, bytes: Uint8Array | string): Promise<Buffer> {
  const reply = dial(defer, port).end(bytes).toArray();
  return Buffer.concat(await promptly('An exchange through an endpoint', reply));
}

export async function reachesEcho(defer: Defer, port: number): Promise<void> {
  equal('The reply through the endpoint', String(await exchange(defer, port, '-')), 'hello-bye');
}

export const refusesConnections = (defer: Defer, port: number): Promise<void> =>
  eventually(async () => {
    const socket = dial(defer, port);
    const accepted = await once(socket, 'connect').then(Boolean, () => false);
    socket.destroy();
    if (accepted) throw new Mismatch('A closed endpoint', 'a refusal', 'a connection');
  });

const client = `const socket = require('net').connect({ host: '127.0.0.1', port: +process.env.PORT, allowHalfOpen: true });
socket.on('error', (error) => console.log(error.code)).pipe(process.stdout);
process.stdin.pipe(socket);`;

/** With `clientEnv`, `node -e "$CLIENT"` joins its stdio to a port of the sandbox, or prints why it cannot. */
export const clientEnv = (port: number): Record<string, string> => ({ CLIENT: client, PORT: String(port) });
