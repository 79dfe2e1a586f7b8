import type { Socket } from 'node:net';
import type { HostCommand, HostSocket } from '../../machine/host/start/socket.ts';
import { fromWire } from '../../machine/host/wire/errors.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { gatewayReply } from '../../support/generated/checks.ts';
import type { GatewayReply, GatewayRequest } from '../../support/generated/types.ts';
import { linesOf, parseLine, sendLine } from './lines.ts';

/** A request that the gateway has answered. Its owner closes the socket. */
export interface Exchange {
  readonly reply: GatewayReply;
  readonly socket: Socket;
  /** What follows the reply. */
  readonly lines: AsyncIterator<string, unknown>;
}

const attempts = 3;

async function exchange(
  socket: Socket | undefined,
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

/** Gives `undefined` when no gateway is running. */
export const askIfRunning = async (
  control: HostSocket,
  request: GatewayRequest,
  signal: AbortSignal,
): Promise<Exchange | undefined> => exchange(await control.connect(), request, signal);

/** Starts the gateway if it must. Every request can be repeated, and an idle gateway can exit just as it is called. */
export async function ask(
  control: HostSocket,
  command: () => Promise<HostCommand>,
  request: GatewayRequest,
  signal: AbortSignal,
): Promise<Exchange> {
  for (let tries = 0; tries < attempts; tries += 1) {
    signal.throwIfAborted();
    const answered = await exchange(await control.connectOrStart(command), request, signal);
    if (answered) return answered;
  }
  throw new SandboxError(
    'Unavailable',
    `The gateway exits as it starts, so the sandbox has no network. ${control.lastWords()}`,
  );
}
