import { fromWire } from '../../machine/host/wire/errors.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { gatewayReply } from '../../support/generated/checks.ts';
import type { Denial } from '../../support/generated/types.ts';
import type { Exchange } from './channel.ts';
import { parseLine } from './lines.ts';

const gone = (): SandboxError =>
  new SandboxError(
    'ConnectionLost',
    'The gateway is gone: the sandbox was stopped, has no network, or its link dropped. Watch again to go on.',
  );

/** The events of a `watch` request. They keep the process alive only while one is waited for, and in the `background` never. */
export function denialStream(
  { socket, lines }: Exchange,
  closed: AbortSignal,
  { background = false } = {},
): ReadableStream<Denial> {
  const hangUp = (): void => void socket.destroy();
  closed.addEventListener('abort', hangUp);
  socket.unref?.();
  socket.once('close', () => closed.removeEventListener('abort', hangUp));
  return new ReadableStream(
    {
      async pull(controller) {
        if (!background) socket.ref?.();
        const next = await lines.next().catch(() => undefined);
        socket.unref?.();
        closed.throwIfAborted();
        if (next === undefined || next.done) throw gone();
        const { error, denials = [] } = parseLine(gatewayReply, next.value);
        if (error) throw fromWire(error);
        for (const denial of denials) controller.enqueue(denial);
      },
      cancel: hangUp,
    },
    { highWaterMark: 0 },
  );
}
