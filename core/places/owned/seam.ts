import type { NetworkPolicy, SandboxSummary } from '../../support/generated/types.ts';
import type { Connection, Driver, Placement } from '../../support/seam/driver.ts';
import type { Claims } from './claims.ts';

export type Signal = AbortSignal | undefined;

/** How a place gets its machines. With `snapshots`, all its sandboxes share one, so that copies can be found again. */
export interface Fleet extends Pick<Driver, 'capabilities' | 'hasGateway' | 'snapshots'> {
  readonly name: string;
  /** The ports of a sandbox that is created with none. */
  readonly ports?: readonly number[] | undefined;
  /** For machines that take no claims: where labels and last uses are noted, since a stopped one cannot tell them. */
  readonly notes?: Claims | undefined;
  /** Leaves nothing when it fails. An abort must not hide a machine that was made. */
  obtain(id: string, signal: Signal, network: NetworkPolicy | undefined): Promise<Unit>;
  /** Starts nothing. Throws `NotFound`. */
  find(id: string, signal: Signal): Promise<Unit>;
  /** A machine in the list is asked for its sandboxes. */
  list(signal: Signal): Promise<(SandboxSummary | Unit)[]>;
  /** One that starts no machine, and owns only those that it created. Without it, `prune` needs force. */
  readonly forPruning?: () => Fleet;
}

/** The machine of one sandbox. */
export interface Unit {
  /** The sandbox's. */
  readonly id: string;
  /** The subject of a sentence about it. */
  readonly label: string;
  /** It stops and goes with the sandbox. */
  readonly owned: boolean;
  /** It goes with a sandbox whose `create` fails. */
  readonly created: boolean;
  /** Its `create` never returned, so it holds nobody's work. */
  readonly unused?: boolean;
  /** Present where other sandboxes may live on it too. */
  readonly claims?: Claims;
  /** As of the last `refresh`. A machine that cannot tell counts as running. */
  state?(): 'running' | 'stopped' | 'unreachable' | 'gone';
  refresh?(signal?: Signal): Promise<void>;
  /** For a machine that is known only by its name: whichever has that name now. */
  readonly namesake?: (() => Promise<Unit | undefined>) | undefined;
  /** What keeps sandboxes on it while it runs, usually a `remoteDriver`. */
  inside(signal?: Signal): Promise<Driver>;
  /** Adds what the machine itself can do to a connection. */
  complete?(connection: Connection, placement: Placement): Promise<Connection>;
  readonly start?: ((signal?: Signal) => PromiseLike<unknown>) | undefined;
  /** Without it, a stop ends the sandbox's processes and no more. `false`: there is no stopping. */
  readonly stop?: (() => PromiseLike<unknown>) | false | undefined;
  destroy(): PromiseLike<unknown>;
}
