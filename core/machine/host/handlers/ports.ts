import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { limits } from '../../../../spec/limits.ts';
import { toSandboxError } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Content } from '../../../support/generated/types.ts';
import { isAdmitted, peerFinder, readTable } from '../../../support/streams/peer.ts';
import { fromSocket, listenOnLoopback, pourInto } from '../../../support/streams/socket.ts';
import type { Handlers } from '../generated/dispatch.ts';
import type { Session } from '../program/session.ts';

async function connectTo(host: string, port: number): Promise<Socket> {
  const socket = connect({ host, port, allowHalfOpen: true, noDelay: true });
  await once(socket, 'connect');
  return socket;
}

// A server that binds "localhost" gets either address, depending on its runtime.
const connectLoopback = (port: number): Promise<Socket> =>
  connectTo('127.0.0.1', port).catch((error) =>
    connectTo('::1', port).catch(() => Promise.reject(toSandboxError(error, `connect to port ${port}`))),
  );

/** Linux can tell without a connection, which a server that takes only one would notice. */
async function isListening(port: number): Promise<boolean> {
  if (process.platform !== 'linux') {
    const socket = await connectLoopback(port).catch(() => undefined);
    return socket?.destroy() !== undefined;
  }
  const listening = new RegExp(`:${port.toString(16).toUpperCase().padStart(4, '0')} 0+:0000 0A `);
  for (const table of ['tcp', 'tcp6'] as const) {
    if (listening.test(await readTable(table))) return true;
  }
  return false;
}

function splice(session: Session, socket: Socket, outgoing: Content): ReadableStream<Uint8Array> {
  socket.once(
    'close',
    session.onEnd(() => socket.destroy()),
  );
  void pourInto(socket, outgoing);
  return fromSocket(socket);
}

/** Holds connections until the caller asks for them. */
class Listener {
  readonly server: Server = createServer({ allowHalfOpen: true, noDelay: true, pauseOnConnect: true });
  readonly #waiting: Socket[] = [];
  #wake: (() => void) | undefined;

  constructor(anyUser: boolean) {
    const peerOf = peerFinder();
    this.server.maxConnections = limits.tunnelConnections * 2;
    this.server.on('connection', async (socket) => {
      socket.on('error', () => {});
      const admitted = anyUser || isAdmitted(await peerOf(socket));
      if (!admitted || !this.server.listening) return void socket.destroy();
      this.#waiting.push(socket);
      this.#wake?.();
    });
  }

  async next(): Promise<Socket | undefined> {
    if (this.#waiting.length === 0) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    return this.#waiting.shift();
  }

  close(): void {
    this.server.close();
    for (const socket of this.#waiting.splice(0)) socket.destroy();
    this.#wake?.();
  }
}

/** With `ownLoopback`, nobody from outside the sandbox can connect to it. */
export function portHandlers(session: Session, ownLoopback: boolean) {
  const listeners = new Map<number, { listener: Listener; forget(): void }>();
  return {
    isListening: ({ port }) => isListening(port),

    connect: async ({ port, outgoing }) => splice(session, await connectLoopback(port), outgoing),

    listen: async (input) => {
      const listener = new Listener(ownLoopback || input.anyUser === true);
      const port = await listenOnLoopback(listener.server, input.port);
      listeners.set(port, { listener, forget: session.onEnd(() => listener.close()) });
      return port;
    },

    accept: async ({ port, outgoing }) => {
      const socket = await listeners.get(port)?.listener.next();
      if (socket === undefined) throw new SandboxError('Closed', 'The tunnel is closed.');
      return splice(session, socket, outgoing);
    },

    unlisten: async ({ port }) => {
      const entry = listeners.get(port);
      listeners.delete(port);
      entry?.forget();
      entry?.listener.close();
    },
  } satisfies Partial<Handlers>;
}
