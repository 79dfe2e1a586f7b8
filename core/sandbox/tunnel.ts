import { Socket } from 'node:net';
import { limits } from '../../spec/limits.ts';
import { attempt, type Fallible } from '../support/errors/result.ts';
import { guardTunnel } from '../support/generated/guards.ts';
import type { ReverseTunnelInput, Tunnel } from '../support/generated/types.ts';
import type { Connection } from '../support/seam/driver.ts';
import { fromSocket, pourInto } from '../support/streams/socket.ts';
import { guard } from '../support/validation/guard.ts';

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
