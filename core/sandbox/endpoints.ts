import { createServer, type Server, type Socket } from 'node:net';
import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import { warn } from '../support/errors/warn.ts';
import type { Endpoint, EndpointInput } from '../support/generated/types.ts';
import type { Connection } from '../support/seam/driver.ts';
import { isAdmitted, peerFinder } from '../support/streams/peer.ts';
import { fromSocket, listenOnLoopback, pourInto } from '../support/streams/socket.ts';
import { pauseAfterHandshake } from '../support/streams/upgrade.ts';

interface Forward {
  /** The port in the sandbox. */
  readonly target: number;
  readonly server: Server;
  readonly sockets: Set<Socket>;
  readonly port: Promise<number>;
}

/** The exposed ports of a sandbox, and this handle's listeners for them. */
export class Endpoints {
  readonly #connection: Connection;
  readonly #forwards = new Map<string, Forward>();
  readonly #peerOf = peerFinder();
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

  open(input: EndpointInput): Fallible<Endpoint> {
    const { port, protocol = 'http', anyUser = false, signal } = input;
    return attempt(async () => {
      if (!this.#ports.includes(port)) await this.#checkBound(port, signal);
      this.#connection.closed.throwIfAborted();
      // Each has a listener, so that opening a port to all opens no URL that was given out before.
      const key = `${port} ${anyUser} ${input.localPort}`;
      const forward = this.#forwards.get(key) ?? this.#listen(key, input);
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

  #listen(key: string, { port, protocol, anyUser, localPort }: EndpointInput): Forward {
    const webSocket = protocol === 'ws';
    const sockets = new Set<Socket>();
    const refused = new Set<number>();
    const admits = async (socket: Socket): Promise<boolean> => {
      const peer = await this.#peerOf(socket);
      if (isAdmitted(peer)) return true;
      if (typeof peer === 'number' && !refused.has(peer)) {
        refused.add(peer);
        warn(
          `The endpoint of port ${port} refused the user ${peer}. To admit all, pass \`anyUser\`.`,
          'SANDBAY_REFUSED',
        );
      }
      return false;
    };
    const serve = async (socket: Socket): Promise<void> => {
      sockets.add(socket.on('error', () => {}).once('close', () => sockets.delete(socket)));
      if (!(anyUser || (await admits(socket))) || socket.destroyed) return void socket.destroy();
      await this.#connection.machine.connect({ port, outgoing: fromSocket(socket) }).match(
        (incoming) => void pourInto(socket, webSocket ? incoming.pipeThrough(pauseAfterHandshake()) : incoming),
        () => void socket.destroy(),
      );
    };
    const options = { allowHalfOpen: true, noDelay: true, pauseOnConnect: true };
    const server = createServer(options, (socket) => void serve(socket)).unref();
    const onAny = (): Promise<number> => listenOnLoopback(server, 0);
    const bound = localPort ? listenOnLoopback(server, localPort).catch(onAny) : onAny();
    const forward = { target: port, server, sockets, port: bound };
    this.#forwards.set(key, forward);
    forward.port.catch(() => this.#forwards.delete(key));
    return forward;
  }

  #closeUnless(keep: (port: number) => boolean): void {
    for (const [key, forward] of this.#forwards) {
      if (keep(forward.target)) continue;
      this.#forwards.delete(key);
      forward.port.then(() => forward.server.close()).catch(() => {});
      for (const socket of forward.sockets) socket.destroy();
    }
  }
}
