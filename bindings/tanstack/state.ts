import type { ProviderCreateInput, Sandbox } from '../../core/kit.ts';
import type { SandboxHandle } from './framework.ts';
import type { SandboxPool } from './pool.ts';

export interface SandboxProviderOptions
  extends Pick<ProviderCreateInput, 'env' | 'ports' | 'network' | 'labels' | 'idleStopMs' | 'limits'> {
  /** Whether every user of this machine may connect to what `ports.connect` gives. Default: only yours and root. */
  readonly anyUser?: boolean | undefined;
}

export interface ProviderState {
  readonly pool: SandboxPool;
  readonly options: SandboxProviderOptions;
  /** `id` is the one that TanStack gave, if it did. */
  handleFor(sandbox: Sandbox, id?: string): SandboxHandle;
}

export interface HandleState extends ProviderState {
  /** The id as TanStack gave it. */
  readonly id: string | undefined;
}
