import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { newToken } from '../../../machine/shell/channel/records.ts';
import type { OnConnection, ShellListener } from '../../../machine/shell/shell.ts';
import { loopback, notConnected, notListening, onEitherLoopback } from '../../ssh2/refusals.ts';
import type { Connection, Master } from './connection.ts';
import { Log } from './log.ts';
import { clientStream } from './stream.ts';

type Origin = NonNullable<Parameters<OnConnection>[1]>;

const farewellMs = 1000;

/** Has the server connect to an address. */
export async function forward(connection: Connection, host: string, port: number): Promise<Duplex> {
  const { master, label, closed } = connection;
  let forbidden = false;
  function watch(line: string): void {
    forbidden ||= line.includes('open failed: administratively prohibited');
  }
  master.own?.log.on('line', watch);
  try {
    const run = await connection.client(['-oLogLevel=DEBUG2', '-W', `[${host}]:${port}`]);
    const ended = run.exit.catch(() => undefined).then(() => connection.check());
    const stream = clientStream(run, closed, ended);
    // The other end may never close. What was written last gets a moment to leave.
    stream.once('close', () => setTimeout(run.kill, farewellMs).unref());
    const opened = await new Promise<boolean>((resolve) => {
      new Log(run.stderr).on('line', (line) => line.includes('master session id') && resolve(true));
      run.stderr.once('close', () => resolve(false));
    });
    if (opened) return stream;
    stream.destroy();
    await ended;
    throw notConnected(label, host, port, forbidden);
  } finally {
    master.own?.log.off('line', watch);
  }
}

export const connect = (connection: Connection, port: number): Promise<Duplex> =>
  onEitherLoopback((host) => forward(connection, host, port));

/** Gives what the client printed, or `undefined` if the server refused. */
async function control(connection: Connection, request: string, forwarding: string): Promise<string | undefined> {
  const { stdout, stderr, exit } = await connection.client(['-O', request, '-R', forwarding]);
  const [printed, , code] = await Promise.all([text(stdout), text(stderr), exit.catch(() => undefined)]);
  if (code === 0) return printed;
  await connection.check();
  return undefined;
}

/** Only the master's log tells where a connection comes from. It has them in the order in which they arrive. */
function followOrigins(log: Log, onOrigin: (port: number, origin: Origin) => void): () => void {
  let announced: string[] | undefined;
  function read(line: string): void {
    announced = /^debug1: \w+: listen \S+ port (\d+), originator (\S+) port (\d+)$/.exec(line)?.slice(1) ?? announced;
    if (announced === undefined || line !== 'debug1: confirm forwarded-tcpip') return;
    const [port, address = '', from] = announced;
    onOrigin(Number(port), { address, port: Number(from) });
  }
  log.on('line', read);
  return () => log.off('line', read);
}

export async function listen(
  connection: Connection,
  { folder, log }: NonNullable<Master['own']>,
  wanted: number,
  onConnection: OnConnection,
): Promise<ShellListener> {
  const { closed, label } = connection;
  const path = join(folder, newToken().slice(0, 12));
  const forwarding = `${loopback}:${wanted}:${path}`;
  const sockets: Socket[] = [];
  let origins: [number, Origin][] = [];
  let port: number | undefined;
  function pair(): void {
    if (port === undefined) return;
    origins = origins.filter(([listened]) => listened === port);
    for (const [, origin] of origins.splice(0, sockets.length)) {
      const socket = sockets.shift();
      if (socket) onConnection(socket, origin);
    }
  }
  const unfollow = followOrigins(log, (...origin) => {
    origins.push(origin);
    pair();
  });
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.push(socket.unref().on('error', () => {}));
    pair();
  });
  function stop(): void {
    closed.removeEventListener('abort', stop);
    unfollow();
    server.close();
    for (const socket of sockets.splice(0)) socket.destroy();
  }
  closed.addEventListener('abort', stop);

  try {
    await once(server.unref().listen(path), 'listening');
    server.on('error', () => {});
    const printed = await control(connection, 'forward', forwarding);
    if (printed === undefined) throw await notListening(label, wanted, () => connect(connection, wanted));
    port = wanted || Number(printed);
  } catch (error) {
    stop();
    closed.throwIfAborted();
    throw error;
  }
  pair();
  async function close(): Promise<void> {
    if (!server.listening) return;
    stop();
    await control(connection, 'cancel', forwarding).catch(() => {});
    // The master does not wait for the server to have done it.
    await roundTrip(connection).catch(() => {});
  }
  return { port, close };
}

/** No server can listen there, so this only draws an answer. */
export const roundTrip = (connection: Connection): Promise<unknown> =>
  control(connection, 'forward', '/dev/null/ping:/dev/null');
