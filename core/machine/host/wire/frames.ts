import { limits } from '../../../../spec/limits.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { checked } from '../../../support/validation/explain.ts';
import type { Check } from '../../../support/validation/is.ts';
import { allocateFrame } from './frame-pool.ts';

/** Travels as the `id` of the hello frame. A release that changes what `spec/machine.ts` takes or means raises it. */
export const protocolVersion = 2;

export const FrameType = {
  hello: 0,
  bye: 1,
  ack: 2,
  call: 3,
  reply: 4,
  abort: 5,
  data: 6,
  end: 7,
  credit: 8,
  cancel: 9,
} as const;

export interface Frame {
  readonly type: number;
  /** The call or stream that it belongs to. */
  readonly id: number;
  /** How many frames its sender had received. */
  readonly ack: number;
  readonly payload: Buffer;
}

// Payload length (4), type (1), id (4), ack (4), all big-endian.
const headerBytes = 13;
const empty = Buffer.alloc(0);

export function encodeFrame(type: number, id: number, ack: number, payload: Uint8Array = empty): Buffer {
  const frame = allocateFrame(headerBytes + payload.length);
  frame.writeUInt32BE(payload.length, 0);
  frame.writeUInt8(type, 4);
  frame.writeUInt32BE(id, 5);
  frame.writeUInt32BE(ack, 9);
  frame.set(payload, headerBytes);
  return frame;
}

export function encodeJson(message: unknown): Buffer {
  const payload = Buffer.from(JSON.stringify(message));
  if (payload.length <= limits.frameBytes) return payload;
  throw new SandboxError(
    'LimitExceeded',
    `A message of ${payload.length} bytes is over the limit of ${limits.frameBytes}. Send large data as a file or on stdin.`,
  );
}

export const decodeJson = <T>(check: Check<T>, payload: Uint8Array): T =>
  checked(check, JSON.parse(Buffer.from(payload).toString()), 'the message');

/** Cuts a byte stream into frames. It holds one frame at most, however the bytes are split. */
export class FrameReader {
  readonly #header = Buffer.alloc(headerBytes);
  #payload: Buffer | undefined;
  #filled = 0;

  *read(chunk: Buffer): Generator<Frame> {
    let at = 0;
    while (at < chunk.length) {
      const target = this.#payload ?? this.#header;
      const copied = chunk.copy(target, this.#filled, at);
      at += copied;
      this.#filled += copied;
      if (this.#filled < target.length) return;
      this.#filled = 0;
      const payload = this.#payload ?? this.#allocate();
      if (this.#payload === undefined && payload.length > 0) {
        this.#payload = payload;
        continue;
      }
      this.#payload = undefined;
      const header = this.#header;
      yield { type: header.readUInt8(4), id: header.readUInt32BE(5), ack: header.readUInt32BE(9), payload };
    }
  }

  #allocate(): Buffer {
    const length = this.#header.readUInt32BE(0);
    if (length > limits.frameBytes) throw new Error(`a frame of ${length} bytes is over the limit`);
    // Not from the shared pool: a payload reaches users, who may keep or transfer its memory.
    return length === 0 ? empty : Buffer.allocUnsafeSlow(length);
  }
}
