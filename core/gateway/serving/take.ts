import { once } from 'node:events';
import type { Socket } from 'node:net';
import { ignore } from '../../support/errors/convert.ts';

/** Reads just so many bytes, and leaves the rest. */
export async function take(socket: Socket, length: number, signal: AbortSignal): Promise<Buffer> {
  if (length === 0) return Buffer.alloc(0);
  // Without a lasting listener, each new one would fire at once for the bytes that are too few.
  socket.on('readable', ignore);
  try {
    for (;;) {
      const bytes: Buffer | null = socket.read(length);
      if (bytes?.length === length) return bytes;
      if (bytes !== null || !socket.readable) throw new Error('The message was cut short.');
      await once(socket, 'readable', { signal });
    }
  } finally {
    socket.off('readable', ignore);
    // A stream notices on the next tick that it has lost the listener, and cannot flow before.
    await new Promise((resolve) => process.nextTick(resolve));
  }
}
