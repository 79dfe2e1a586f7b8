import { createServer, type Server, type Socket } from 'node:net';
import { attempt, type Fallible, unwrap } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Endpoint, EndpointInput } from '../generated/types.ts';
import { fromSocket, listenOnLoopback, pourInto } from '../streams/socket.ts';
import { pauseAfterHandshake } from '../streams/upgrade.ts';
import type { Connection } from './driver.ts';

interface Forward {
  readonly server: Server;
  readonly sockets: Set<Socket>;
  readonly port: Promise<number>;
}

/** The exposed ports of a sandbox, and this handle's listeners for them. */
export class Endpoints {
  readonly #connection: Connection;
  readonly #forwards = new Map<number, Forward>();
  #ports: readonly number[];

  constructor(connection: Connection, ports: readonly number[]) {
    this.#connection = connection;
    this.#ports = ports;
    connection.closed.addEventListener('abort', () => this.#closeUnless(() => false));
  }

  get ports(): readonly number[] {
    return this.#ports;
  }

  set ports(ports: readonly number[]) {
    this.#ports = ports;
    this.#closeUnless((port) => ports.includes(port) || ports.includes(0));
  }

  open({ port, protocol = 'http', signal }: EndpointInput): Fallible<Endpoint> {
    return attempt(async () => {
      if (!this.#ports.includes(port)) await this.#checkBound(port, signal);
      this.#connection.closed.throwIfAborted();
      const forward = this.#forwards.get(port) ?? this.#listen(port, protocol === 'ws');
      const localPort = await forward.port;
      return { port: localPort, url: `${protocol}://127.0.0.1:${localPort}` };
    });
  }

  async #checkBound(port: number, signal: AbortSignal | undefined): Promise<void> {
    if (!this.#ports.includes(0)) {
      throw new SandboxError('NotFound', `Port ${port} is not exposed. Name it in \`ports\`, or call \`setPorts\`.`);
    }
    if (await unwrap(this.#connection.machine.isListening({ port, signal }))) return;
    throw new SandboxError(
      'NotFound',
      `Nothing listens on port ${port}. Start the server first, or name the port in \`ports\`.`,
    );
  }

  #listen(port: number, webSocket: boolean): Forward {
    const sockets = new Set<Socket>();
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
      sockets.add(socket.once('close', () => sockets.delete(socket)));
      void this.#connection.machine.connect({ port, outgoing: fromSocket(socket) }).match(
        (incoming) => pourInto(socket, webSocket ? incoming.pipeThrough(pauseAfterHandshake()) : incoming),
        () => socket.destroy(),
      );
    }).unref();
    const forward = { server, sockets, port: listenOnLoopback(server, 0) };
    this.#forwards.set(port, forward);
    forward.port.catch(() => this.#forwards.delete(port));
    return forward;
  }

  #closeUnless(keep: (port: number) => boolean): void {
    for (const [port, forward] of this.#forwards) {
      if (keep(port)) continue;
      this.#forwards.delete(port);
      forward.port.then(() => forward.server.close()).catch(() => {});
      for (const socket of forward.sockets) socket.destroy();
    }
  }
}
