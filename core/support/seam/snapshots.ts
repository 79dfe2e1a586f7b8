import type { Fallible } from '../errors/result.ts';
import type { Provider, ProviderCreateInput, Sandbox, Template } from '../generated/types.ts';
import type { Placement, Settings } from './driver.ts';

/** A sandbox that is about to exist. */
export interface Wanted {
  readonly id: string;
  readonly settings: Settings;
  readonly signal: ProviderCreateInput['signal'];
}

export interface SharedTemplate extends Pick<Template, 'name' | 'caches'> {
  readonly identity: string;
  /** Its network and variables. No result or cache serves a template that was given others. It may hold secrets. */
  readonly given: string;
}

/** What a driver with the `snapshots` capability adds. No call leaves anything behind when it fails. */
export interface SnapshotStore extends Pick<Provider, 'listSnapshots' | 'removeSnapshot' | 'pruneSnapshots'> {
  restore(wanted: Wanted, snapshot: string): Fallible<Placement>;
  /**
   * Starts a sandbox from the template, and first has `prepare` make that if no caller has.
   * Absent where templates must run on every create.
   */
  readonly fromTemplate?: (
    wanted: Wanted,
    template: SharedTemplate,
    prepare: (placement: Placement) => Fallible<void>,
  ) => Fallible<Placement>;
}

/** What the placement of a sandbox that can be copied adds. */
export interface Copier extends Pick<Sandbox, 'snapshot'> {
  /** The copy has the sandbox's stored settings, and these variables too. */
  fork(id: string, envNames: readonly string[], signal: AbortSignal | undefined): Fallible<Placement>;
}
