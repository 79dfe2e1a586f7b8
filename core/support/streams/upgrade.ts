import { setTimeout as sleep } from 'node:timers/promises';

const pauseMs = 20;

/**
 * Holds a WebSocket server's first frames back until the client has had its handshake. Forwarding joins the two, and
 * a `ws` client that awaits `open` before it listens, as Claude Code's adapter does, then loses the first message.
 */
export function pauseAfterHandshake(): TransformStream<Uint8Array, Uint8Array> {
  let first = true;
  return new TransformStream({
    async transform(chunk, controller) {
      const headersEnd = first ? Buffer.from(chunk).indexOf('\r\n\r\n') : -1;
      first = false;
      if (headersEnd === -1) return controller.enqueue(chunk);
      const frames = chunk.subarray(headersEnd + 4);
      controller.enqueue(chunk.subarray(0, headersEnd + 4));
      await sleep(pauseMs);
      if (frames.length > 0) controller.enqueue(frames);
    },
  });
}
