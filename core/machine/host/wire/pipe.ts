import type { Duplex } from 'node:stream';
import { type Frame, FrameReader } from './frames.ts';

/** Any two-way byte stream. One that can hold the process open has `ref` and `unref`. */
export type Transport = Duplex & { ref?(): unknown; unref?(): unknown };

export interface PipeListener {
  /** May throw, which counts as a violation. */
  frame(frame: Frame): void;
  /** The transport ended. `violation` is set when the other end broke the protocol. */
  closed(violation?: unknown): void;
}

const farewellMs = 5000;

/** One connection, as frames. A session can outlive several. */
export class Pipe {
  listener: PipeListener | undefined;
  readonly transport: Transport;
  #open = true;

  constructor(transport: Transport) {
    this.transport = transport;
    const reader = new FrameReader();
    transport.on('data', (chunk: Buffer) => {
      try {
        if (this.#open) for (const frame of reader.read(chunk)) this.listener?.frame(frame);
      } catch (violation) {
        this.#lose(violation);
      }
    });
    for (const event of ['end', 'close', 'error']) transport.on(event, () => this.#lose());
  }

  /** Bytes that were written and have yet to leave. */
  get backlog(): number {
    return this.transport.writableLength;
  }

  write(frame: Buffer, left?: () => void): void {
    if (!this.#open) return;
    // Frames of one tick leave in one packet.
    if (this.transport.writableCorked === 0) {
      this.transport.cork();
      process.nextTick(() => this.transport.uncork());
    }
    this.transport.write(frame, left);
  }

  /** Sends what is queued and a last frame, then closes. */
  end(last: Buffer): void {
    this.listener = undefined;
    if (this.#open) {
      // An end that never reads would keep the transport, and with it this process, for ever.
      const timer = setTimeout(() => this.transport.destroy(), farewellMs).unref();
      this.transport.once('close', () => clearTimeout(timer));
      this.transport.end(last, () => this.transport.destroy());
    }
    this.#open = false;
    this.transport.unref?.();
  }

  destroy(): void {
    this.listener = undefined;
    this.#lose();
  }

  #lose(violation?: unknown): void {
    const { listener } = this;
    this.listener = undefined;
    this.#open = false;
    this.transport.destroy();
    listener?.closed(violation);
  }
}
