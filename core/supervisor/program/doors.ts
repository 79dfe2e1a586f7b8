import type { Duplex } from 'node:stream';
import { thawEveryMs, thawing } from '../../machine/host/processes/thaw.ts';
import { HostSocket } from '../../machine/host/start/socket.ts';
import type { Branch } from '../../machine/host/wire/branches.ts';
import { disconnected } from '../../support/errors/endings.ts';
import { unwrap } from '../../support/errors/result.ts';
import type { SupervisorReachHostInput } from '../../support/generated/types.ts';
import { connectInto } from '../../support/streams/sockets.ts';
import { gatewayDoor } from '../confine/network.ts';
import type { Handlers } from '../generated/dispatch.ts';
import { GatewayClient } from '../network/client.ts';
import type { HostLauncher } from '../store/placement.ts';
import { type StoredSandbox, unconfinedSide } from '../store/store.ts';
import type { Kinds } from './kinds.ts';

export type DoorHandlers = Pick<Handlers, 'reachHost' | 'rejoinHost' | 'reachGateway'>;

/** Each ends with the other, after what is on its way. */
function join(branch: Branch, socket: Duplex): void {
  socket.on('error', () => {}).pipe(branch, { end: false });
  branch.pipe(socket);
  socket.once('close', () => branch.end(() => branch.destroy()));
  const hangUp = (): void => {
    socket.end(() => socket.destroy());
    // A host that does not read must not keep this process.
    setTimeout(() => socket.destroy(), 1000).unref();
  };
  if (branch.destroyed) hangUp();
  else branch.once('close', hangUp);
}

/** The calls that join a branch of the caller's pipe to a socket on this machine. */
export function doorHandlers(kinds: Kinds, open: (id: number) => Branch): DoorHandlers {
  function sideOf({ sandbox, unconfined }: SupervisorReachHostInput): [StoredSandbox, HostLauncher] {
    const [{ stored }, kind] = [kinds.place(sandbox), kinds.kindOf(sandbox)];
    const outside = unconfined ? kind.unconfined?.(stored) : undefined;
    return outside ? [unconfinedSide(stored), outside] : [stored, kind];
  }

  async function joinHost(branch: Branch, side: StoredSandbox, launcher: HostLauncher): Promise<boolean> {
    const socket = await new HostSocket(side.token, (path) => connectInto(branch, { path })).connect();
    if (socket === undefined) return false;
    const objection = launcher.wallCheck?.(side);
    // Ahead of the listener that passes the bytes on.
    if (objection)
      branch.on('data', () => {
        const lost = objection();
        if (!lost) return;
        socket.destroy();
        branch.refuse(lost);
      });
    socket.once('close', () => {
      branch.reason ??= objection?.();
    });
    const thaw = setInterval(thawing(side.token), thawEveryMs).unref();
    socket.once('close', () => clearInterval(thaw));
    join(branch, socket);
    return true;
  }

  /** The branch is opened at once, so that it hears if the caller closes it meanwhile. */
  function withBranch<T>(id: number, work: (branch: Branch) => Promise<T>): Promise<T> {
    const branch = open(id);
    return work(branch).catch((error) => {
      branch.destroy();
      throw error;
    });
  }

  return {
    reachHost: (input) =>
      withBranch(input.branch, async (branch) => {
        const [placement, [side, launcher]] = [kinds.place(input.sandbox), sideOf(input)];
        // Its own connection starts the host and the network, and proves them, just as a caller's on this machine.
        const outside = input.unconfined ? placement.connectUnconfined?.(input.signal) : undefined;
        const connection = await unwrap(outside ?? placement.connect({}, input.signal, true));
        const joined = await joinHost(branch, side, launcher).finally(() => connection.close(disconnected()));
        if (!joined) throw disconnected();
        const { network } = connection;
        return {
          baseEnv: launcher.baseEnv(side),
          gateway: network instanceof GatewayClient ? network.facts : undefined,
          canLimit: connection.capabilities.limits,
        };
      }),

    rejoinHost: (input) => withBranch(input.branch, (branch) => joinHost(branch, ...sideOf(input))),

    reachGateway: (input) =>
      withBranch(input.branch, async (branch) => {
        const door = gatewayDoor(kinds.place(input.sandbox).stored);
        const lastWords = door.lastWords();
        const socket = await door.connect(input.start);
        if (socket) join(branch, socket);
        else branch.destroy();
        return { joined: socket !== undefined, lastWords };
      }),
  };
}
