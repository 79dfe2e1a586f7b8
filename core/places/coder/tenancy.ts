import { attempt, unwrap } from '../../support/errors/result.ts';
import { warn } from '../../support/errors/warn.ts';
import type { SandboxSummary } from '../../support/generated/types.ts';
import type { Driver, Placement } from '../../support/seam/driver.ts';
import { readClaim, readClaims, removeClaim, removeClaims } from './claims.ts';
import type { CoderWorkspace } from './workspace.ts';

export interface Terms {
  readonly id: string;
  readonly workspace: CoderWorkspace;
  /** Keeps sandboxes inside the workspace, while its agent can be reached. */
  readonly inside: Driver;
  /**
   * The times of creation in the sandbox's record and in its claim, which tell it from a later one with its id.
   * `any` for a call that names the sandbox by its id.
   */
  readonly birth: readonly (string | undefined)[] | 'any';
  /** Makes the agent reachable, or throws why it is not. */
  wake(signal: AbortSignal | undefined): Promise<unknown>;
}

type Ending = 'stop' | 'destroy';

/** A sandbox's stay in a workspace: what becomes of the workspace when the sandbox ends. */
export class Tenancy {
  readonly #terms: Terms;
  #destroyed = false;

  constructor(terms: Terms) {
    this.#terms = terms;
  }

  /** `ending` ends the sandbox alone. With `owned`, the workspace follows, unless another sandbox needs it. */
  async end(how: Ending, owned: boolean, ending: () => Promise<void>): Promise<void> {
    if (this.#destroyed) return;
    const { id, workspace, wake } = this.#terms;
    await workspace.refresh();
    if (!workspace.exists) return removeClaims(workspace.id);
    if (how === 'stop' && workspace.stopped) return;

    const tenants = owned ? await this.#tenants(how) : [];
    // The id has passed to another sandbox, and the workspace with it.
    if (tenants.some((one) => one.id === id && !this.#isOwn(one.createdAt))) return;
    const neighbours = tenants.map((one) => one.id).filter((other) => other !== id);
    if (owned && neighbours.length === 0) {
      // A courtesy to its processes. A workspace that is broken must still go.
      if (workspace.address !== undefined) await attempt(ending);
      if (how === 'stop') return workspace.stop();
      await workspace.delete();
      await removeClaims(workspace.id);
    } else {
      if (workspace.address === undefined) await wake(undefined);
      await ending();
      if (how === 'stop') return;
      if (this.#isOwn((await readClaim(workspace.id, id))?.createdAt)) await removeClaim(workspace.id, id);
      const others = neighbours.join(', ');
      if (owned) warn(`The Coder workspace "${workspace.ref}" is kept for the sandboxes ${others}.`, 'SANDBAY_KEPT');
    }
    this.#destroyed = true;
  }

  /** The sandbox inside the workspace, with the workspace's life around it. */
  around(placement: Placement, owned: boolean, created = false): Placement {
    const { workspace, wake } = this.#terms;
    let connected = false;
    const destroy = (): Promise<void> => unwrap(placement.destroy());
    return {
      id: placement.id,
      root: placement.root,
      get settings() {
        return placement.settings;
      },
      save: (change) => placement.save(change),
      noteUse: placement.noteUse?.bind(placement),
      claimRemoval: placement.claimRemoval?.bind(placement),
      connect: (env, signal) =>
        attempt(async () => {
          // The workspace was woken for the first connection. It may have been stopped since.
          if (connected) await workspace.refresh(signal).then(() => wake(signal));
          connected = true;
          return unwrap(placement.connect(env, signal));
        }),
      stop: () => attempt(() => this.end('stop', owned, () => unwrap(placement.stop()))),
      destroy: () => attempt(() => this.end('destroy', owned, destroy)),
      discard: () => attempt(() => this.end('destroy', created, destroy)),
    };
  }

  #isOwn(createdAt: string | undefined): boolean {
    const { birth } = this.#terms;
    return birth === 'any' || (createdAt !== undefined && birth.includes(createdAt));
  }

  async #tenants(how: Ending): Promise<readonly Pick<SandboxSummary, 'id' | 'createdAt'>[]> {
    const { id, workspace, inside } = this.#terms;
    const listed = workspace.address === undefined ? undefined : (await inside.list(undefined)).unwrapOr(undefined);
    const present = listed?.filter((one) => how === 'destroy' || one.status !== 'stopped' || one.id === id);
    return present ?? readClaims(workspace.id);
  }
}
