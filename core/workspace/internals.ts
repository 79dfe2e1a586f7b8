import type { Gate } from '../approvals/gate.ts';
import { takingTurns } from '../support/async/turns.ts';
import type { Sandbox } from '../support/generated/types.ts';
import { hiddenField } from '../support/hidden-field.ts';
import type { Placement } from '../support/seam/driver.ts';
import type { Network } from '../support/seam/network.ts';

/** What a handle shares with its views. */
interface Shared {
  readonly gate?: Gate;
  readonly placement?: Placement;
  readonly network?: Network | undefined;
  /** For each path, what settles once the last tool call in its queue is done. */
  readonly fileQueues: Map<string, Promise<unknown>>;
}

/** What stands behind a sandbox's handle, for the parts of Sandbay that need more than users do. */
interface Internals extends Shared {
  /** Changes of `ports` take turns, since each replaces the whole list. */
  readonly portTurns: ReturnType<typeof takingTurns>;
  /** How many live views use each port that a view exposed. A port that the sandbox's owner exposed is not counted. */
  readonly portUsers: Map<number, number>;
  /** For a view that has been released, the sandbox beneath it. */
  releasedTo: Sandbox | undefined;
}

const field = hiddenField<Internals>();

const fresh = (shared: Partial<Shared>): Internals => ({
  fileQueues: new Map(),
  ...shared,
  portTurns: takingTurns(),
  portUsers: new Map(),
  releasedTo: undefined,
});

export const withInternals = (sandbox: Sandbox, shared: Partial<Shared>): Sandbox =>
  field.attach(sandbox, fresh(shared));

/** A copy of a handle has those of the original. A sandbox that Sandbay did not build has empty ones. */
export const internalsOf = (sandbox: Sandbox): Internals => field.of(sandbox) ?? fresh({});
