import type { Duplex } from 'node:stream';
import { limits } from '../../../spec/limits.ts';
import { toSandboxError } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type * as types from '../../support/generated/types.ts';
import { isAdmitted, lookAgain, ownerIn, tablePort } from '../../support/streams/peer.ts';
import { fromSocket, pourInto } from '../../support/streams/socket.ts';
import type { Runner } from './channel/runner.ts';
import listening from './listening.sh.ts';
import owners from './owners.sh.ts';
import type { ShellListener } from './shell.ts';

interface Listener {
  readonly native: ShellListener;
  readonly waiting: Duplex[];
  wake?: () => void;
}

const lacking = (): SandboxError => new SandboxError('Unsupported', 'This sandbox cannot carry connections.');

/** TCP, which sh cannot do, through the shell's own `connect` and `listen`. */
export function portCalls(runner: Runner) {
  const { shell, closed } = runner;
  const listeners = new Map<number, Listener>();
  const sockets = new Set<Duplex>();

  function track(socket: Duplex): Duplex {
    sockets.add(socket.on('error', () => {}).once('close', () => sockets.delete(socket)));
    return closed.aborted ? socket.destroy() : socket;
  }

  async function dial(port: number): Promise<Duplex> {
    if (!shell.connect) throw lacking();
    return shell.connect(port).then(track, (error) => Promise.reject(toSandboxError(error, `connect to port ${port}`)));
  }

  async function admits(localPort: number, remoteAddress: string, remotePort: number): Promise<boolean> {
    let own: number | undefined;
    const peer = await lookAgain(async () => {
      const rows = await runner.run({ action: 'see who has connected', script: owners, args: [tablePort(remotePort)] });
      own = Number.parseInt(rows, 10);
      return rows === '' ? 'untold' : ownerIn(rows, { localPort, remoteAddress, remotePort });
    });
    return isAdmitted(peer, own);
  }

  function splice(socket: Duplex, outgoing: types.Content): ReadableStream<Uint8Array> {
    void pourInto(socket, outgoing);
    return fromSocket(socket);
  }

  async function unlisten({ port }: types.MachineUnlistenInput): Promise<void> {
    const listener = listeners.get(port);
    listeners.delete(port);
    for (const socket of listener?.waiting.splice(0) ?? []) socket.destroy();
    listener?.wake?.();
    await listener?.native.close();
  }

  closed.addEventListener('abort', () => {
    for (const port of listeners.keys()) unlisten({ port }).catch(() => {});
    for (const socket of sockets) socket.destroy();
  });

  return {
    unlisten,
    connect: async ({ port, outgoing }: types.MachineConnectInput) => splice(await dial(port), outgoing),
    isListening: async ({ port, signal }: types.MachineIsListeningInput): Promise<boolean> => {
      const answer = await runner.run({ action: `look for port ${port}`, script: listening, args: [port], signal });
      return answer === '' ? (await dial(port).catch(() => undefined))?.destroy() !== undefined : answer === 'yes\n';
    },
    listen: async ({ port, anyUser }: types.MachineListenInput): Promise<number> => {
      if (!shell.listen) throw lacking();
      const waiting: Duplex[] = [];
      let listener: Listener | undefined;
      let checking = 0;
      const bound = Promise.withResolvers<number>();
      const native = await shell.listen(port, async (socket, from) => {
        if (waiting.length + checking >= limits.tunnelConnections) return void socket.destroy();
        track(socket);
        checking += 1;
        const localPort = await bound.promise;
        const admitted = anyUser || !from?.port || (await admits(localPort, from.address, from.port));
        checking -= 1;
        if (!admitted || listeners.get(localPort) !== listener) return void socket.destroy();
        waiting.push(socket);
        listener?.wake?.();
      });
      listener = { native, waiting };
      listeners.set(native.port, listener);
      bound.resolve(native.port);
      if (closed.aborted) await unlisten(native);
      return native.port;
    },
    accept: async ({ port, outgoing }: types.MachineAcceptInput): Promise<ReadableStream<Uint8Array>> => {
      const listener = listeners.get(port);
      if (listener?.waiting.length === 0) {
        await new Promise<void>((resolve) => {
          listener.wake = resolve;
        });
      }
      const socket = listener?.waiting.shift();
      if (socket === undefined) throw new SandboxError('Closed', 'The tunnel is closed.');
      return splice(socket, outgoing);
    },
  };
}
