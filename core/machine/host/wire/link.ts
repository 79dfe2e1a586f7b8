import { recycleFrame } from './frame-pool.ts';
import { encodeFrame, type Frame, FrameType } from './frames.ts';
import type { Pipe, PipeListener } from './pipe.ts';

const ackEveryFrames = 64;
const ackEveryBytes = 512 * 1024;
const unackedBytesLimit = 16 * 1024 * 1024;
const unackedFramesLimit = 16_384;
// Only a peer that provokes frames and never acknowledges them gets this far.
const unackedFramesCeiling = 262_144;

/**
 * Delivers each frame once and in order, across any number of pipes. Frames are kept until the other
 * end has counted them, and a new pipe starts with those that it has not.
 */
export class Link {
  /** Frames received, modulo 2^32. */
  received = 0;
  readonly #listener: PipeListener;
  #pipe: Pipe | undefined;
  #unacked: Buffer[] = [];
  #unackedBytes = 0;
  /** Acknowledged, but part of a write that the pipe has not finished. */
  #spent: Buffer[] = [];
  #spentBytes = 0;
  #acked = 0;
  #untoldFrames = 0;
  #untoldBytes = 0;
  #waiting: (() => void)[] = [];
  #ackQueuedOn: Pipe | undefined;
  #closed = false;

  constructor(listener: PipeListener) {
    this.#listener = listener;
  }

  get pipe(): Pipe | undefined {
    return this.#pipe;
  }

  /** Continues on a pipe whose other end has received `peerReceived` frames. */
  attach(pipe: Pipe, peerReceived: number): void {
    this.#acknowledge(peerReceived);
    this.#pipe?.destroy();
    this.#pipe = pipe;
    pipe.listener = {
      frame: (frame) => this.#receive(frame),
      closed: (violation) => {
        this.#pipe = undefined;
        this.#listener.closed(violation);
      },
    };
    pipe.transport.on('drain', () => this.#resume());
    for (const frame of this.#unacked) pipe.write(frame);
    this.#resume();
  }

  send(type: number, id: number, payload?: Uint8Array): void {
    if (this.#closed) return;
    const frame = this.#encode(type, id, payload);
    this.#unacked.push(frame);
    this.#unackedBytes += frame.length;
    this.#pipe?.write(frame);
  }

  /** Whether bulk data should wait for `room`. */
  get congested(): boolean {
    // The backlog counts too, since a peer can acknowledge frames that it has not read.
    const bytes = Math.max(this.#unackedBytes, this.#pipe?.backlog ?? 0);
    return bytes > unackedBytesLimit || this.#unacked.length > unackedFramesLimit;
  }

  room(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** Ends the session for good, and tells the other end so. */
  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#pipe?.end(encodeFrame(FrameType.bye, 0, this.received));
    this.#pipe = undefined;
    this.#unacked = [];
    this.#unackedBytes = 0;
    this.#spent = [];
    this.#spentBytes = 0;
    this.#resume();
  }

  #encode(type: number, id: number, payload?: Uint8Array): Buffer {
    this.#untoldFrames = 0;
    this.#untoldBytes = 0;
    return encodeFrame(type, id, this.received, payload);
  }

  #receive(frame: Frame): void {
    this.#acknowledge(frame.ack);
    if (frame.type === FrameType.ack) return;
    if (this.#unacked.length > unackedFramesCeiling) throw new Error('frames go unacknowledged');
    this.received = (this.received + 1) >>> 0;
    this.#untoldFrames += 1;
    this.#untoldBytes += frame.payload.length;
    this.#listener.frame(frame);
    this.#tell();
  }

  /** One ack waits in the pipe at most, or a peer that sends and never reads would pile them up. */
  #tell(): void {
    const pipe = this.#pipe;
    if (pipe === undefined || pipe === this.#ackQueuedOn) return;
    if (this.#untoldFrames < ackEveryFrames && this.#untoldBytes < ackEveryBytes) return;
    this.#ackQueuedOn = pipe;
    pipe.write(this.#encode(FrameType.ack, 0), () => {
      if (this.#ackQueuedOn === pipe) this.#ackQueuedOn = undefined;
      this.#tell();
    });
  }

  #acknowledge(count: number): void {
    // A frame that is sent again carries its old count, which reads as negative here.
    const fresh = (count - this.#acked) | 0;
    if (fresh <= 0) return;
    if (fresh > this.#unacked.length) throw new Error('frames that were never sent are acknowledged');
    this.#acked = count;
    this.#release(fresh);
  }

  #release(frames: number): void {
    for (const frame of this.#unacked.splice(0, frames)) {
      this.#unackedBytes -= frame.length;
      this.#spent.push(frame);
      this.#spentBytes += frame.length;
    }
    this.#recycle();
    this.#resume();
  }

  /** Reusing a frame that still waits in the pipe would send this peer the bytes of another session. */
  #recycle(): void {
    const backlog = this.#pipe?.backlog ?? 0;
    let left = 0;
    for (const frame of this.#spent) {
      const bytesBehindIt = this.#spentBytes - frame.length + this.#unackedBytes;
      if (backlog > bytesBehindIt) break;
      recycleFrame(frame);
      this.#spentBytes -= frame.length;
      left += 1;
    }
    this.#spent.splice(0, left);
  }

  #resume(): void {
    if (!this.congested) for (const resume of this.#waiting.splice(0)) resume();
  }
}
