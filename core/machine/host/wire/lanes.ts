import { Duplex } from 'node:stream';
import { limits } from '../../../../spec/limits.ts';
import { ignore } from '../../../support/errors/convert.ts';
import { costOf, initialWindow, largestChunk } from './flow.ts';
import { recycleFrame } from './frame-pool.ts';
import { encodeFrame, type Frame } from './frames.ts';
import type { Pipe } from './pipe.ts';

/** Apart from the types of a session's frames. A number that a frame carries travels in the place of its `ack`. */
export const LaneFrame = {
  /** The gateway's first. */
  hello: 32,
  /** The host is alive, and its sandbox has been idle for so many seconds. */
  beat: 33,
  /** The host exits. */
  bye: 34,
  /** From the host: a program has connected. The frame's id numbers the lane. */
  open: 35,
  data: 36,
  /** Its sender has no more to send. */
  end: 37,
  close: 38,
  /** So much more may be sent. */
  credit: 39,
} as const;

/** More than the gateway serves, so that it can refuse the next ones in words. */
export const mostLanes = limits.gatewayConnections + 64;

/** No lane sends data while the pipe holds this much. */
const fullBytes = 512 * 1024;
/** Only answers to an end that asks and never reads can fill it so far. */
const floodedBytes = 2 * fullBytes;
const chunkCost = costOf(Buffer.alloc(0));

interface Carrier {
  send(type: number, figure?: number, payload?: Uint8Array): void;
  /** If it has none, the lane's `flush` is called once it has. */
  hasRoom(): boolean;
}

/** One two-way byte stream. Each end sends only what the other has given it credit for. */
class Lane extends Duplex {
  readonly #carrier: Carrier;
  #credit = initialWindow;
  /** The credit that the other end has spent, and not yet got back. */
  #owed = 0;
  #writing: { rest: Buffer; done: () => void } | undefined;
  #far: 'open' | 'ended' | 'closed' = 'open';

  constructor(carrier: Carrier) {
    // Credit returns only when all is read, so the window also bounds the number of chunks that wait.
    super({ readableHighWaterMark: 1 });
    this.#carrier = carrier;
    this.on('error', ignore);
  }

  receive({ type, ack, payload }: Frame): void {
    if (type === LaneFrame.close) this.#drain();
    else if (type === LaneFrame.credit) {
      this.#credit += ack;
      if (this.#credit > initialWindow) throw new Error('it returned more credit than it had');
      this.flush();
    } else if (this.#far !== 'open') throw new Error('it went on after the end of a connection');
    else if (type === LaneFrame.end) {
      this.#far = 'ended';
      this.push(null);
    } else {
      this.#owed += costOf(payload);
      if (this.#owed > initialWindow) throw new Error('it sent more than it had credit for');
      if (this.push(payload)) this._read();
    }
  }

  flush(): void {
    const writing = this.#writing;
    if (writing === undefined) return;
    while (writing.rest.length > 0 && this.#far !== 'closed') {
      if (this.#credit <= chunkCost || !this.#carrier.hasRoom()) return;
      const piece = writing.rest.subarray(0, Math.min(largestChunk, this.#credit - chunkCost));
      writing.rest = writing.rest.subarray(piece.length);
      this.#credit -= costOf(piece);
      this.#carrier.send(LaneFrame.data, 0, piece);
    }
    this.#writing = undefined;
    writing.done();
  }

  override _read(): void {
    if (this.#owed < initialWindow / 4) return;
    this.#carrier.send(LaneFrame.credit, this.#owed);
    this.#owed = 0;
  }

  override _write(rest: Buffer, _encoding: string, done: () => void): void {
    this.#writing = { rest, done };
    this.flush();
  }

  override _final(done: () => void): void {
    this.#carrier.send(LaneFrame.end);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#writing = undefined;
    if (this.#far !== 'closed') this.#carrier.send(LaneFrame.close);
    done(error);
  }

  /** What came before an orderly end stays readable. */
  #drain(): void {
    const before = this.#far;
    this.#far = 'closed';
    if (before === 'open' || this.readableEnded) this.destroy();
    else if (before === 'ended') this.once('end', () => this.destroy());
    this.flush();
  }
}

/**
 * The proxy's connections on the pipe between a container's host and its gateway. Unlike branches, these trust
 * nothing: a frame that breaks a rule throws, and no frame can make a buffer grow without bound.
 */
export class Lanes {
  readonly #pipe: Pipe;
  readonly #accept: ((lane: Duplex) => void) | undefined;
  readonly #open = new Map<number, Lane>();
  readonly #waiting = new Set<Lane>();
  #lastId = 0;

  /** The end that has `accept` opens none itself. */
  constructor(pipe: Pipe, accept?: (lane: Duplex) => void) {
    this.#pipe = pipe;
    this.#accept = accept;
    pipe.transport.once('close', () => {
      for (const lane of this.#open.values()) lane.destroy();
    });
  }

  /** Gives `undefined` when too many are open. */
  open(): Duplex | undefined {
    if (this.#open.size >= mostLanes) return undefined;
    this.#lastId = (this.#lastId + 1) % 2 ** 32;
    this.#send(LaneFrame.open, this.#lastId);
    return this.#add(this.#lastId);
  }

  receive(frame: Frame): void {
    const { type, id, payload } = frame;
    const fits = type === LaneFrame.data ? payload.length > 0 && payload.length <= largestChunk : payload.length === 0;
    if (type < LaneFrame.open || type > LaneFrame.credit || !fits) throw new Error('it sent a malformed frame');
    if (this.#pipe.backlog > floodedBytes) throw new Error('it does not read');
    // A frame can cross its lane's closing on the way.
    if (type !== LaneFrame.open) this.#open.get(id)?.receive(frame);
    else if (this.#accept === undefined || this.#open.has(id)) throw new Error('it opened what it may not');
    else if (this.#open.size >= mostLanes) this.#send(LaneFrame.close, id);
    else this.#accept(this.#add(id));
  }

  #add(id: number): Lane {
    const lane: Lane = new Lane({
      send: (type, figure, payload) => this.#send(type, id, figure, payload),
      hasRoom: () => {
        if (this.#pipe.backlog < fullBytes) return true;
        this.#waiting.add(lane);
        return false;
      },
    });
    this.#open.set(id, lane);
    return lane.once('close', () => {
      this.#open.delete(id);
      this.#waiting.delete(lane);
    });
  }

  #send(type: number, id: number, figure = 0, payload?: Uint8Array): void {
    const frame = encodeFrame(type, id, figure, payload);
    this.#pipe.write(frame, () => {
      recycleFrame(frame);
      // One that fills the pipe again goes to the back of the queue.
      for (const lane of this.#waiting) {
        if (this.#pipe.backlog >= fullBytes) break;
        this.#waiting.delete(lane);
        lane.flush();
      }
    });
  }
}
