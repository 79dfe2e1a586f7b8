import { attempt, type Fallible, unwrap } from '../support/errors/result.ts';
import type { Connection, Placement } from '../support/seam/driver.ts';

/** The connection of a handle's escalated commands. */
export class Outside {
  readonly #placement: Placement;
  readonly #inside: Connection;
  #opened: Fallible<Connection> | undefined;

  constructor(placement: Placement, inside: Connection) {
    this.#placement = placement;
    this.#inside = inside;
  }

  /** Opened on first need, and again only after it failed or was lost. It closes with the handle. */
  connect(): Fallible<Connection> {
    const { closed } = this.#inside;
    const forget = (): void => {
      this.#opened = undefined;
    };
    this.#opened ??= attempt(async () => {
      closed.throwIfAborted();
      const opening = this.#placement.connectUnconfined?.(closed);
      if (opening === undefined) return this.#inside;
      const outside = await unwrap(opening);
      const close = (): void => outside.close(closed.reason);
      outside.closed.addEventListener('abort', forget);
      if (closed.aborted) close();
      else closed.addEventListener('abort', close, { signal: outside.closed });
      return outside;
    }).orTee(forget);
    return this.#opened;
  }
}
