import { largestChunk } from './flow.ts';

// Room for a header and the largest chunk. Smaller frames than `smallest` would waste most of it.
const slabBytes = largestChunk + 64;
const smallest = 32 * 1024;
// A full window of the 64 KiB chunks that a pipe gives, and those whose acknowledgement is on its way.
const kept = 144;

const free: ArrayBufferLike[] = [];

/**
 * Memory for a frame. A frame lives until it is acknowledged, long enough to outlast the cheap garbage
 * collections, so bulk data would pile up if each one had memory of its own.
 */
export function allocateFrame(length: number): Buffer {
  if (length < smallest || length > slabBytes) return Buffer.allocUnsafe(length);
  return Buffer.from(free.pop() ?? Buffer.allocUnsafeSlow(slabBytes).buffer, 0, length);
}

/** Only for a frame that the other end has received. */
export function recycleFrame(frame: Buffer): void {
  if (frame.length >= smallest && frame.buffer.byteLength === slabBytes && free.length < kept) free.push(frame.buffer);
}
