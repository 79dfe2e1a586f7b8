import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import { limits } from '../../../spec/limits.ts';
import { ignore } from '../../support/errors/convert.ts';
import type { Origin } from '../upstream/origin.ts';
import type { Route } from '../upstream/router.ts';

/** One connection from the sandbox, with all that the gateway opened for it. */
export class Client {
  readonly socket: Socket;
  /** Where it is connected to now. */
  route: Route | undefined;
  /** Where its HTTP requests go, if the gateway reads them. */
  origin: Origin | undefined;
  /** `blind` is a tunnel to a host that had no rule when it opened. */
  state: 'proxy' | 'blind' | 'inspected' = 'proxy';
  readonly #closed = new AbortController();
  #deadline: NodeJS.Timeout | undefined;
  #queue: Promise<void> = Promise.resolve();
  #queued = 0;
  #handedOver = false;

  constructor(socket: Socket) {
    this.socket = socket;
    setMaxListeners(0, this.signal);
    socket.allowHalfOpen = true;
    socket.setNoDelay(true).on('error', ignore);
    socket.once('close', () => {
      const onward = this.origin === undefined ? this.route?.socket : undefined;
      // A tunnel that ended in order may still be writing its last bytes.
      if (!socket.readableEnded || !onward?.writableLength || onward.destroyed) return this.close();
      onward.once('close', () => this.close());
      this.waitAtMost(limits.gatewayIdleMs);
    });
    this.waitAtMost(limits.gatewayHandshakeMs);
  }

  get signal(): AbortSignal {
    return this.#closed.signal;
  }

  waitAtMost(ms: number): void {
    this.stopWaiting();
    if (!this.signal.aborted) this.#deadline = setTimeout(() => this.close(), ms).unref();
  }

  stopWaiting(): void {
    clearTimeout(this.#deadline);
  }

  /** Serves requests one at a time, so that a client has one route however many it sends ahead. */
  enqueue(serve: () => Promise<void>): void {
    if (++this.#queued > limits.gatewayPipelinedRequests) this.close();
    this.stopWaiting();
    this.#queue = this.#queue
      .then(() => (this.signal.aborted ? undefined : serve()))
      .catch(() => this.close())
      .then(() => {
        if (--this.#queued === 0 && !this.#handedOver) this.waitAtMost(limits.gatewayIdleMs);
        this.#handedOver = false;
      });
  }

  /** Says that no further request is due after the one being served, since a tunnel takes over. */
  handOver(): void {
    this.#handedOver = true;
  }

  /** Leaves the server of its earlier requests. */
  disconnect(): void {
    this.origin?.destroy();
    this.origin = undefined;
    this.route = undefined;
  }

  close(): void {
    this.stopWaiting();
    this.socket.destroy();
    this.#closed.abort();
  }
}
