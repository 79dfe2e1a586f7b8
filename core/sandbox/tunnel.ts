import { Socket } from 'node:net';
import { limits } from '../../spec/limits.ts';
import { attempt, type Fallible } from '../errors/result.ts';
import { guardTunnel } from '../generated/guards.ts';
import type { ReverseTunnelInput, Tunnel } from '../generated/types.ts';
import { fromSocket, pourInto } from '../streams/socket.ts';
import { guard } from '../validation/guard.ts';
import type { Connection } from './driver.ts';

function serve({ machine, closed }: Connection, port: number, target: { host: string; port: number }): Tunnel {
  const sockets = new Set<Socket>();
  let open = true;
  let room: PromiseWithResolvers<void> | undefined;

  async function acceptAll(): Promise<void> {
    while (open) {
      const socket = new Socket({ allowHalfOpen: true });
      const incoming = await machine.accept({ port, outgoing: fromSocket(socket) });
      if (incoming.isErr() || !open) {
        socket.destroy();
        return;
      }
      sockets.add(socket);
      socket.once('close', () => {
        sockets.delete(socket);
        room?.resolve();
      });
      void pourInto(socket.setNoDelay().connect(target), incoming.value);
      room = Promise.withResolvers();
      if (sockets.size >= limits.tunnelConnections) await room.promise;
    }
  }

  function endConnections(): void {
    open = false;
    closed.removeEventListener('abort', endConnections);
    for (const socket of sockets) socket.destroy();
  }

  const close = (): Fallible<void> =>
    attempt(async () => {
      if (!open) return;
      endConnections();
      // If this fails the session is over, and its listener with it.
      await machine.unlisten({ port });
    });

  closed.addEventListener('abort', endConnections);
  void acceptAll();
  return guardTunnel(guard, { port, close, [Symbol.asyncDispose]: async () => void (await close()) });
}

export function openTunnel(connection: Connection, input: ReverseTunnelInput): Fallible<Tunnel> {
  const { host = '127.0.0.1', port, sandboxPort = 0, anyUser, signal } = input;
  return connection.machine
    .listen({ port: sandboxPort, anyUser, signal })
    .map((bound) => serve(connection, bound, { host, port }));
}
