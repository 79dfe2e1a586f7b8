import { fromWire } from '../../machine/host/wire/errors.ts';
import type { Transport } from '../../machine/host/wire/pipe.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { gatewayReply } from '../../support/generated/checks.ts';
import type { GatewayReply, GatewayRequest } from '../../support/generated/types.ts';
import { linesOf, parseLine, sendLine } from './lines.ts';

/** The way to a sandbox's gateway, on this machine or another. */
export interface GatewayDoor {
  /** Gives `undefined` when no gateway runs. With `start`, that is one which has exited at once. */
  connect(start: boolean): Promise<Transport | undefined>;
  lastWords(): string;
}

/** A request that the gateway has answered. Its owner closes the socket. */
export interface Exchange {
  readonly reply: GatewayReply;
  readonly socket: Transport;
  /** What follows the reply. */
  readonly lines: AsyncIterator<string, unknown>;
}

const attempts = 3;

async function exchange(
  socket: Transport | undefined,
  request: GatewayRequest,
  signal: AbortSignal,
): Promise<Exchange | undefined> {
  if (socket === undefined) return undefined;
  const hangUp = (): void => void socket.destroy();
  const lines = linesOf(socket);
  signal.addEventListener('abort', hangUp);
  try {
    signal.throwIfAborted();
    sendLine(socket, request);
    const first = await lines.next().catch(() => undefined);
    signal.throwIfAborted();
    if (first === undefined || first.done) return void hangUp();
    const reply = parseLine(gatewayReply, first.value);
    if (reply.error) throw fromWire(reply.error);
    return { reply, socket, lines };
  } catch (error) {
    hangUp();
    throw error;
  } finally {
    signal.removeEventListener('abort', hangUp);
  }
}

/** Gives `undefined` when no gateway is running. A missing answer does not prove that, since a link can drop. */
export async function askIfRunning(
  door: GatewayDoor,
  request: GatewayRequest,
  signal: AbortSignal,
): Promise<Exchange | undefined> {
  for (let tries = 0; tries < attempts; tries += 1) {
    const socket = await door.connect(false);
    const answered = await exchange(socket, request, signal);
    if (answered || socket === undefined) return answered;
  }
  throw new SandboxError('ConnectionLost', 'The gateway does not answer, so its old policy may still hold. Try again.');
}

/** Starts the gateway if it must. Every request can be repeated, and an idle gateway can exit just as it is called. */
export async function ask(door: GatewayDoor, request: GatewayRequest, signal: AbortSignal): Promise<Exchange> {
  for (let tries = 0; tries < attempts; tries += 1) {
    signal.throwIfAborted();
    const answered = await exchange(await door.connect(true), request, signal);
    if (answered) return answered;
  }
  throw new SandboxError(
    'Unavailable',
    `The gateway exits as it starts, so the sandbox has no network. ${door.lastWords()}`,
  );
}
