import { okAsync } from 'neverthrow';
import { attempt, type Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import { lifecycle } from '../support/events/channel.ts';
import type { Connection, Placement } from '../support/seam/driver.ts';
import { markKept } from '../workspace/saved/keep.ts';

/** The ways in which a handle ends. */
export class Lifetime {
  /** The handle has let go of its sandbox, or destroyed it. */
  over = false;
  readonly #provider: string;
  readonly #placement: Placement;
  readonly #connection: Connection;

  constructor(provider: string, placement: Placement, connection: Connection) {
    this.#provider = provider;
    this.#placement = placement;
    this.#connection = connection;
  }

  /** With `keep`, the caller means to come back. A handle that was lost says nothing of that. */
  close({ keep }: { keep: boolean }): Fallible<void> {
    if (this.over) return okAsync();
    this.over = true;
    return lifecycle('close', this.#provider, this.#placement.id, () => {
      const marked = keep && !this.#connection.closed.aborted ? this.#markKept() : okAsync();
      this.#disconnect('This handle of the sandbox is closed. Resume the sandbox to go on.');
      return marked;
    });
  }

  stop(): Fallible<void> {
    return lifecycle('stop', this.#provider, this.#placement.id, () =>
      this.#disconnectAfter(this.#markKept().andThen(() => this.#placement.stop())),
    );
  }

  destroy(): Fallible<void> {
    return lifecycle('destroy', this.#provider, this.#placement.id, () =>
      this.#disconnectAfter(this.#placement.destroy()),
    ).map(() => {
      this.over = true;
    });
  }

  #markKept(): Fallible<void> {
    return markKept(this.#placement.id, this.#placement);
  }

  // The connection stays up meanwhile, so that pending calls learn how their processes ended.
  #disconnectAfter(ending: Fallible<void>): Fallible<void> {
    return attempt(async () => {
      const result = await ending;
      // A provider that cannot stop has changed nothing.
      if (result.isErr() && result.error.code === 'Unsupported') throw result.error;
      this.#disconnect('The sandbox was stopped or destroyed. Resume it, or create another.');
      if (result.isErr()) throw result.error;
    });
  }

  #disconnect(message: string): void {
    this.#connection.close(new SandboxError('Closed', message));
  }
}
