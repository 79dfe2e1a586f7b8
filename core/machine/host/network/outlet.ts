import { EventEmitter, once } from 'node:events';
import type { Duplex } from 'node:stream';
import { ignore } from '../../../support/errors/convert.ts';
import { encodeFrame } from '../wire/frames.ts';
import { LaneFrame, Lanes } from '../wire/lanes.ts';
import type { Pipe } from '../wire/pipe.ts';

/** For the gateway to open a pipe that broke. Programs take a refusal as final, and do not try again. */
const reopenMs = 5000;

/** A container's way out: the pipe that its gateway has opened to the host, if it has. */
export class Outlet {
  readonly #events = new EventEmitter().setMaxListeners(0);
  #current: { pipe: Pipe; lanes: Lanes } | undefined;
  #patience = AbortSignal.abort();

  /** It replaces an earlier pipe, which may have died without a word. */
  attach(pipe: Pipe): void {
    this.#current?.pipe.destroy();
    const lanes = new Lanes(pipe);
    this.#current = { pipe, lanes };
    pipe.listener = {
      frame: (frame) => lanes.receive(frame),
      closed: () => {
        this.#current = undefined;
        this.#patience = AbortSignal.timeout(reopenMs);
      },
    };
    this.#events.emit('attach');
  }

  /** A connection to the gateway, if one runs and has room for it. */
  async connect(): Promise<Duplex | 'absent' | 'full'> {
    if (!this.#current) await once(this.#events, 'attach', { signal: this.#patience }).catch(ignore);
    return this.#current ? (this.#current.lanes.open() ?? 'full') : 'absent';
  }

  /** The gateway can see neither the host nor the sandbox's use. */
  beat(idleMs: number): void {
    this.#current?.pipe.write(encodeFrame(LaneFrame.beat, 0, Math.max(0, Math.floor(idleMs / 1000))));
  }

  close(): void {
    this.#current?.pipe.end(encodeFrame(LaneFrame.bye, 0, 0));
    this.#current = undefined;
  }
}
