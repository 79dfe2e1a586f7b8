import type {
  CustomMachine,
  KnownCapabilities,
  NetworkPolicy,
  ProviderDefinition,
  SandboxSummary,
} from '../../support/generated/types.ts';
import type { Placement, Settings } from '../../support/seam/driver.ts';

export type Signal = AbortSignal | undefined;

export type NetworkControls = Pick<
  CustomMachine,
  'setNetworkPolicy' | 'setRequestTransformations' | 'addRequestTransformations'
>;

/** Somebody else's machines, one for each sandbox: those of a definition, or of another framework's provider. */
export interface Fleet {
  readonly name: string;
  readonly known: KnownCapabilities;
  /** Leaves nothing when it fails. */
  create(id: string, signal: Signal, network: NetworkPolicy | undefined): Promise<Unit>;
  /** Whether a machine has the id. Default: what `find` says. */
  has?(id: string, signal: Signal): Promise<boolean>;
  readonly find?: ((id: string, signal: Signal) => Promise<Unit | undefined>) | undefined;
  readonly list?: ProviderDefinition['list'];
  /** What to add when an id is unknown. */
  readonly notFoundHint?: string;
}

/** One machine. */
export interface Unit {
  readonly network: NetworkControls;
  inside(signal: Signal): Promise<Inside>;
  readonly start?: ((signal: Signal) => PromiseLike<unknown>) | undefined;
  /** Without it, a stop ends the sandbox's processes and no more. `false`: there is no stopping. */
  readonly stop?: (() => PromiseLike<unknown>) | false | undefined;
  destroy(): PromiseLike<unknown>;
}

export type Tenant = 'same' | 'later' | 'none';

/** The sandbox on a machine that is running. */
export interface Inside {
  create(settings: Settings, signal: Signal): Promise<Placement>;
  find(signal: Signal): Promise<Placement>;
  summary(signal: Signal): Promise<SandboxSummary | undefined>;
  /** Whose the machine is: this sandbox's, that of a later one with its id, or nobody's that is on record. */
  tenant(placement: Placement): Promise<Tenant>;
}
