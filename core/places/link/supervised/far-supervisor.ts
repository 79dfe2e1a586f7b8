import { errAsync } from 'neverthrow';
import type { Branch } from '../../../machine/host/wire/branches.ts';
import type { Transport } from '../../../machine/host/wire/pipe.ts';
import { attempt, type Fallible, unlessAborted, unwrap } from '../../../support/errors/result.ts';
import type { Supervisor, SupervisorSettings } from '../../../support/generated/types.ts';
import type { Line } from '../line.ts';
import type { Remote } from '../remote.ts';
import { launchSupervisor } from './launch.ts';
import { Patience } from './patience.ts';
import { greetSupervisor, type SupervisorSession } from './session.ts';

export interface Launch {
  /** The path of Node on that machine. */
  readonly node: string;
  readonly settings: SupervisorSettings;
}

/** A link that turns out to be dead is dialled once more. */
export const onceMoreIfLost = <T>(work: () => Fallible<T>): Fallible<T> =>
  work().orElse((error) => (error.code === 'ConnectionLost' ? work() : errAsync(error)));

/** The supervisor at the far end of a line. A new one is started whenever the last has gone with its link. */
export class FarSupervisor {
  readonly #line: Line;
  readonly #launch: Promise<Launch>;
  readonly #patience = new Patience();
  #current: { readonly remote: Remote; readonly session: Promise<SupervisorSession> } | undefined;

  constructor(line: Line, launch: Promise<Launch>) {
    this.#line = line;
    this.#launch = launch;
    // Each call reports the failure.
    launch.catch(() => {});
  }

  /** The link stays up for as long as `work` runs. `signal` ends only the wait for a supervisor. */
  use<T>(work: (session: SupervisorSession) => Fallible<T>, signal?: AbortSignal): Fallible<T> {
    return attempt(() =>
      this.#line.use(async (remote) => {
        const session = attempt(() => this.#sessionOn(remote));
        return unwrap(unlessAborted(session, signal).andThen(work));
      }, signal),
    );
  }

  /** For a call that does no harm if it is made twice. */
  repeat<T>(call: (supervisor: Supervisor) => Fallible<T>, signal?: AbortSignal): Fallible<T> {
    return onceMoreIfLost(() => this.use(({ supervisor }) => call(supervisor), signal));
  }

  /** Has `call` join a new branch to something. The branch has a lease on the link, which `ref` and `unref` steer. */
  join<T>(
    call: (supervisor: Supervisor, branch: number) => Fallible<T>,
    signal?: AbortSignal,
  ): Fallible<[Branch & Transport, T]> {
    return this.use(({ supervisor, branches }) => {
      const [branch, lease] = [branches.open(), this.#line.lease()];
      branch.once('close', lease.release);
      const leased = Object.assign(branch, { ref: () => lease.hold(true), unref: () => lease.hold(false) });
      return call(supervisor, branch.id)
        .map((answer): [Branch & Transport, T] => [leased, answer])
        .orTee(() => branch.destroy());
    }, signal);
  }

  #sessionOn(remote: Remote): Promise<SupervisorSession> {
    if (this.#current?.remote === remote) return this.#current.session;
    const node = this.#launch.then((launch) => launch.node);
    node.catch(() => {});
    const { heard, end } = this.#patience.begin(remote.keepalive);
    const session = launchSupervisor(remote, node, heard)
      .finally(end)
      .then(async (transport) => greetSupervisor(transport, (await this.#launch).settings, remote.keepalive));
    const forget = (): void => {
      if (this.#current?.session === session) this.#current = undefined;
    };
    session.then(({ transport }) => transport.once('end', forget).once('close', forget), forget);
    this.#current = { remote, session };
    return session;
  }
}
