import { attempt, unlessAborted, unwrap } from '../../support/errors/result.ts';
import { checkAborted } from '../../support/errors/sandbox-error.ts';
import type { Dial, Remote } from './remote.ts';

/** Time for a last frame to leave, and for the next step of a `create` to find the link still up. */
const lingerMs = 250;

/** A claim on the link. It keeps the caller's process alive too, until it says otherwise. */
export interface Lease {
  hold(held: boolean): void;
  release(): void;
}

/** The one link of a handle: dialled when it is needed, again when it was lost, and closed when nobody has a lease. */
export class Line {
  readonly #dial: Dial;
  /** Whether each lease holds the process. */
  readonly #leases = new Map<object, boolean>();
  #remote: Remote | undefined;
  #dialling: { readonly done: Promise<Remote>; readonly cancel: AbortController } | undefined;
  #linger: NodeJS.Timeout | undefined;

  constructor(dial: Dial) {
    this.#dial = dial;
  }

  lease(): Lease {
    const key = {};
    this.#leases.set(key, true);
    this.#settle();
    return {
      hold: (held) => {
        if (this.#leases.get(key) !== !held) return;
        this.#leases.set(key, held);
        this.#settle();
      },
      release: () => {
        if (this.#leases.delete(key)) this.#settle();
      },
    };
  }

  /** Runs `work` on a live link, under a lease. */
  async use<T>(work: (remote: Remote) => PromiseLike<T>, signal?: AbortSignal): Promise<T> {
    checkAborted(signal);
    const lease = this.lease();
    try {
      const remote = attempt(() => this.#reach());
      return await work(await unwrap(unlessAborted(remote, signal)));
    } finally {
      lease.release();
    }
  }

  #reach(): Remote | Promise<Remote> {
    if (this.#remote?.closed.aborted === false) return this.#remote;
    if (this.#dialling) return this.#dialling.done;
    const cancel = new AbortController();
    const done = this.#dial(cancel.signal)
      .finally(() => {
        if (!cancel.signal.aborted) this.#dialling = undefined;
      })
      .then((remote) => {
        if (cancel.signal.aborted) remote.close();
        else this.#remote = remote;
        this.#settle();
        return remote;
      });
    this.#dialling = { done, cancel };
    return done;
  }

  #settle(): void {
    if (this.#remote?.closed.aborted === false) this.#remote.hold([...this.#leases.values()].includes(true));
    clearTimeout(this.#linger);
    if (this.#leases.size > 0) return;
    this.#dialling?.cancel.abort();
    this.#dialling = undefined;
    this.#linger = setTimeout(() => {
      this.#remote?.close();
      this.#remote = undefined;
    }, lingerMs).unref();
  }
}
