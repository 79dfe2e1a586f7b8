import type { Provider } from '../../core/index.ts';

export interface Severable {
  readonly provider: Provider;
  /** Breaks the connection for good. It is called once, also if the case fails first. */
  sever(): unknown;
}

/** What only a provider's author can arrange. */
export interface Faults {
  /** Gives the provider with credentials that are refused. */
  readonly unauthorized?: () => Provider | PromiseLike<Provider>;
  /** Gives the provider on a connection of its own, to the same sandboxes. */
  readonly severable?: () => Severable | PromiseLike<Severable>;
}
