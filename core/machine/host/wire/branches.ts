import { Duplex } from 'node:stream';
import type { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { wireError } from '../../../support/generated/checks.ts';
import { fromWire, toWire } from './errors.ts';
import { largestChunk } from './flow.ts';
import { recycleFrame } from './frame-pool.ts';
import { decodeJson, encodeFrame, encodeJson, type Frame } from './frames.ts';
import type { Pipe } from './pipe.ts';

/**
 * Apart from the types of a session's own frames. A frame's id is its branch's number. `data` holds raw bytes, `close`
 * may hold an error as JSON, and the rest hold nothing. A receiver sends `pause` while its buffer is full.
 */
const BranchFrame = { data: 16, end: 17, close: 18, pause: 19, resume: 20 } as const;

/** A full frame of a session that the branch carries fits in one piece. */
const largestPiece = largestChunk + 32;
const fullBytes = 1024 * 1024;

/** One two-way byte stream of a pipe. */
export class Branch extends Duplex {
  /** Why the other end closed it, if it said. */
  reason: SandboxError | undefined;
  readonly id: number;
  readonly #pipe: Pipe;
  #unsent = 0;
  /** The other end has asked for a pause. */
  #paused = false;
  /** This end has. */
  #pausing = false;
  #waiting: (() => void) | undefined;

  constructor(pipe: Pipe, id: number) {
    super({ highWaterMark: fullBytes });
    this.#pipe = pipe;
    this.id = id;
  }

  receive({ type, payload }: Frame): void {
    if (type === BranchFrame.data) {
      if (this.push(payload) || this.#pausing) return;
      this.#pausing = true;
      this.#send(BranchFrame.pause);
    } else if (type === BranchFrame.end) this.push(null);
    else if (type === BranchFrame.close) this.#drain(payload);
    else {
      this.#paused = type === BranchFrame.pause;
      this.#release();
    }
  }

  /** Closes it, and tells the other end why. */
  refuse(reason: SandboxError): void {
    this.reason = reason;
    this.destroy();
  }

  override _read(): void {
    if (this.#pausing) this.#send(BranchFrame.resume);
    this.#pausing = false;
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    for (let at = 0; at < chunk.length; at += largestPiece)
      this.#send(BranchFrame.data, chunk.subarray(at, at + largestPiece));
    this.#waiting = done;
    this.#release();
  }

  override _final(done: () => void): void {
    // Its reader would act on the end before the reason had come.
    if (this.reason === undefined) this.#send(BranchFrame.end);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#send(BranchFrame.close, this.reason && encodeJson(toWire(this.reason)));
    done(error);
  }

  /** What has arrived stays readable. */
  #drain(reason: Buffer): void {
    if (reason.length > 0) this.reason = fromWire(decodeJson(wireError, reason));
    if (this.readableEnded) this.destroy();
    else this.once('end', () => this.destroy()).push(null);
    this.#paused = false;
    this.#release();
  }

  #send(type: number, payload?: Uint8Array): void {
    const frame = encodeFrame(type, this.id, 0, payload);
    this.#unsent += frame.length;
    this.#pipe.write(frame, () => {
      this.#unsent -= frame.length;
      recycleFrame(frame);
      this.#release();
    });
  }

  #release(): void {
    const done = this.#waiting;
    if (done === undefined || this.#paused || this.#unsent > fullBytes) return;
    this.#waiting = undefined;
    done();
  }
}

/**
 * Lets a pipe carry byte streams beside its session. They end with the pipe, and nothing is sent again: a session
 * that runs over one does that itself. Both ends trust each other.
 */
export class Branches {
  readonly #pipe: Pipe;
  readonly #open = new Map<number, Branch>();
  #lastId = 0;

  /** The pipe's session must be attached already. */
  constructor(pipe: Pipe) {
    this.#pipe = pipe;
    const session = pipe.listener;
    pipe.listener = {
      // A frame can cross its branch's closing on the way.
      frame: (frame) =>
        frame.type < BranchFrame.data ? session?.frame(frame) : this.#open.get(frame.id)?.receive(frame),
      closed: (violation) => session?.closed(violation),
    };
    pipe.transport.once('close', () => {
      for (const branch of this.#open.values()) branch.destroy();
    });
  }

  get isEmpty(): boolean {
    return this.#open.size === 0;
  }

  /** The caller numbers a branch, and names it in the call that has the other end open it too. */
  open(id: number = ++this.#lastId): Branch {
    const branch = new Branch(this.#pipe, id);
    this.#open.set(id, branch);
    if (this.#pipe.transport.destroyed) branch.destroy();
    return branch.once('close', () => this.#open.delete(id));
  }
}
