import type { Fallible } from '../errors/result.ts';
import type { SandboxError } from '../errors/sandbox-error.ts';
import type {
  Capabilities,
  Labels,
  Machine,
  NetworkPolicy,
  Provider,
  ProviderCreateInput,
  PruneEntry,
  Sandbox,
  SandboxRecord,
  SandboxSummary,
  SharedTemplate,
  Usage,
} from '../generated/types.ts';
import type { Network } from './network.ts';

/** What a provider must do: manage the life of its sandboxes, and connect to them. The core does the rest. */
export interface Driver<Placed extends Placement = Placement> {
  /** What the provider adds to the capabilities of its connections. */
  readonly capabilities: Partial<Capabilities>;
  /** Its sandboxes reach the network through Sandbay's own gateway, on a machine of the user's. */
  readonly hasGateway?: boolean;
  /** A machine takes an id, perhaps minutes before `find` can give its sandbox. */
  readonly machineComesFirst?: boolean;
  /** What holds for each of its placements, where that is known before a machine is made. */
  readonly rivals?: Placement['rivals'];
  /**
   * A driver that enforces `settings.limits` gives the `limits` capability, and refuses here those that it cannot.
   * Leaves nothing behind when it fails. `network` is set later, and is here for a machine that takes one only now.
   */
  create(id: string, settings: Settings, signal: AbortSignal | undefined, network?: NetworkPolicy): Fallible<Placed>;
  find(id: string, signal: AbortSignal | undefined): Fallible<Placed>;
  /** For where opening a sandbox costs more than ending it. Default: `find`. */
  findToEnd?(id: string, signal: AbortSignal | undefined): Fallible<Ending>;
  readonly snapshots?: SnapshotStore<Placed>;
  /** It may leave out those that lack one of the labels. */
  list(signal: AbortSignal | undefined, labels?: Labels): Fallible<SandboxSummary[]>;
  /** For where a claim is costly. `prune` takes its word on which are in recent use or kept, and claims none of those. */
  listToPrune?(signal: AbortSignal | undefined, labels: Labels): Fallible<PruneSummary[]>;
  /** Looks at a sandbox without starting it. Without this, `prune` removes one only by force. */
  inspect?(id: string, signal: AbortSignal | undefined): Fallible<{ running: boolean; record: SandboxRecord }>;
  /** For where `find` starts a machine. Default: what the placement measures. */
  usage?(id: string, signal: AbortSignal | undefined): Fallible<Usage>;
  /** Tells whether a sandbox's template has finished, without starting it. Default: what `inspect` says. */
  isPrepared?(id: string, signal: AbortSignal | undefined): Fallible<boolean>;
  /** Removes what is at least this old, belongs to no sandbox, and is not in use. */
  clearLeftovers?(ageMs: number, signal: AbortSignal | undefined): Fallible<PruneEntry[]>;
  /** The driver that `prune` works through: it starts no machine, and deletes only those that it created. */
  forPruning?(): Driver;
}

export type PruneSummary = SandboxSummary & Pick<SandboxRecord, 'kept'>;

export type Ending = Pick<Placement, 'stop' | 'destroy'> & Partial<Pick<Placement, 'save' | 'claimRemoval'>>;

/** The right to remove a sandbox, which any use cancels. So what is checked after the claim still holds at its commit. */
export interface RemovalClaim {
  /** The time since the last use, where that is known. */
  readonly idleMs: number | undefined;
  /** Whether the sandbox has a caller or a process. One that runs only to hold variables or secrets has neither. */
  isInUse(): Fallible<boolean>;
  /** Ends the sandbox's processes and handles, and leaves its machine running. */
  endProcesses(): Fallible<void>;
  /** Puts the sandbox out of everyone's reach, for `destroy` to follow. Gives `false` if the claim was cancelled. */
  commit(): Fallible<boolean>;
  /** Gives the claim up, unless it was committed. */
  release(): Fallible<void>;
}

/** What a provider remembers of a sandbox for the core. */
export interface Settings
  extends Pick<SandboxRecord, 'admitted' | 'plan' | 'activity' | 'change' | 'labels' | 'idleStopMs' | 'limits'> {
  readonly ports: readonly number[];
  readonly envNames: readonly string[];
  readonly prepared: boolean;
  /** Until then, the process that runs its template. */
  readonly preparer?: string | undefined;
  /** Present where a record is stored. */
  readonly createdAt?: string;
  /** Tells the sandbox from every other with its id. */
  readonly nonce?: string;
  /** The existing directory that it wraps, which no removal deletes. */
  readonly root?: string | undefined;
  readonly kept?: boolean | undefined;
  readonly network?: NetworkPolicy | undefined;
}

/** One sandbox that exists, running or not. */
export interface Placement {
  readonly id: string;
  readonly root: string;
  readonly settings: Settings;
  /** Set where no record is stored. A caller in another process may then find it before its template, or never. */
  readonly rivals?: 'may come early' | 'cannot find it' | undefined;
  save(change: Partial<Settings>): Fallible<void>;
  /** Starts the sandbox if it is stopped. A connection that is only `looking` is no use of it. */
  connect(
    env: Readonly<Record<string, string>>,
    signal: AbortSignal | undefined,
    looking?: boolean,
  ): Fallible<Connection>;
  /** Connects to a host outside the jail, for escalated commands. `stop` ends it too. Absent where there is no jail. */
  connectUnconfined?(signal: AbortSignal | undefined): Fallible<Connection>;
  /** Throws where no command may leave the jail, so that nobody is asked to approve one. */
  checkEscalation?(): void;
  /** Present with the `snapshots` capability. */
  readonly copier?: Copier | undefined;
  /**
   * Records a use, and cancels all claims on its removal. It fails if one was committed. It comes after `connect`,
   * so that whoever claims later finds the sandbox running.
   */
  readonly noteUse?: (() => Fallible<void>) | undefined;
  /** Absent where no record is stored. */
  readonly claimRemoval?: (() => Fallible<RemovalClaim>) | undefined;
  /** Starts nothing. Without it, an open handle measures the disk with a command, and nothing else is known. */
  readonly usage?: ((signal: AbortSignal | undefined) => Fallible<Usage>) | undefined;
  /** Ends every process, whoever started it. */
  stop(): Fallible<void>;
  /** Stops it, and removes what the provider created. */
  destroy(): Fallible<void>;
  /** Undoes a `create` that failed later on. Default: `destroy`. */
  discard?(): Fallible<void>;
}

export interface Connection {
  readonly machine: Machine;
  readonly capabilities: Partial<Capabilities>;
  /** The variables that the sandbox has values for. */
  readonly envNames: readonly string[];
  /** Present with the `networkPolicy` and `brokering` capabilities. */
  readonly network?: Network;
  /** Without one: fails for any policy but the one that the sandbox has. Default: that is an open network. */
  readonly requireOnlyPolicy?: (policy: NetworkPolicy) => Fallible<void>;
  /** Fires when the connection is over. Its reason is the error that every call then gives. */
  readonly closed: AbortSignal;
  close(error: SandboxError): void;
}

/** A sandbox that is about to exist. */
export interface Wanted {
  readonly id: string;
  readonly settings: Settings;
  readonly signal: ProviderCreateInput['signal'];
}

/** What a driver with the `snapshots` capability adds. No call leaves anything behind when it fails. */
export interface SnapshotStore<Placed extends Placement = Placement>
  extends Pick<Provider, 'listSnapshots' | 'removeSnapshot' | 'pruneSnapshots'> {
  restore(wanted: Wanted, snapshot: string): Fallible<Placed>;
  /**
   * Starts a sandbox from the template, and first has `prepare` make that if no caller has.
   * Absent where templates must run on every create.
   */
  readonly fromTemplate?: (
    wanted: Wanted,
    template: SharedTemplate,
    prepare: (placement: Placed) => Fallible<void>,
  ) => Fallible<Placed>;
}

/** What the placement of a sandbox that can be copied adds. */
export interface Copier<Placed extends Placement = Placement> extends Pick<Sandbox, 'snapshot'> {
  /** The copy has the sandbox's stored settings, and these variables too. */
  fork(id: string, envNames: readonly string[], signal: AbortSignal | undefined): Fallible<Placed>;
}
