import { randomUUID } from 'node:crypto';
import {
  cancelRemovals,
  claimRemoval,
  clearClaims,
  commitRemoval,
  markUsed,
  releaseRemoval,
  removeDirectory,
} from '../../supervisor/store/removal.ts';
import { stopHost } from '../../supervisor/store/stop-host.ts';
import { changeRecord, currentRecord, requireRecord, type StoredSandbox } from '../../supervisor/store/store.ts';
import { namedVariables } from '../../support/caller/variables.ts';
import { attempt, type Fallible } from '../../support/errors/result.ts';
import type { ContainerOptions, SandboxRecord, Usage } from '../../support/generated/types.ts';
import type { Connection, Copier, Placement, RemovalClaim } from '../../support/seam/driver.ts';
import { Box, lookUp, vanished, whereabouts } from './box.ts';
import { isInUse } from './in-use.ts';
import { root } from './inside/paths.ts';
import { forgetLook, idleInside, lastUseOf, noteLook } from './last-use.ts';
import { openSession, shutDownHost } from './session.ts';
import { usageOf } from './usage.ts';

/** What the placements of one provider share. */
export interface Yard {
  readonly store: string;
  readonly options: ContainerOptions;
  copier?(placement: ContainerPlacement): Copier<ContainerPlacement>;
  /** Called once a sandbox's container is gone. */
  released?(stored: StoredSandbox): Promise<void>;
}

export interface Sighting {
  readonly box: Box;
  readonly running: boolean;
  readonly finishedAt?: number;
}

/** A container, and its record on the caller's side. Nothing that the container says changes the record. */
export class ContainerPlacement implements Placement {
  readonly id: string;
  readonly root = root;
  readonly copier: Copier<ContainerPlacement> | undefined;
  stored: StoredSandbox;
  readonly #yard: Yard;
  /** Saves the engine a call right after the container was made. */
  #justMade: Sighting | undefined;

  constructor(stored: StoredSandbox, yard: Yard, justMade?: Box) {
    this.id = stored.record.id;
    this.stored = stored;
    this.#yard = yard;
    this.#justMade = justMade && { box: justMade, running: true };
    this.copier = yard.copier?.(this);
  }

  get settings(): SandboxRecord {
    return this.stored.record;
  }

  /** Gives `undefined` where the engine has no container with the sandbox's labels. */
  async sight(signal?: AbortSignal): Promise<Sighting | undefined> {
    const found = await lookUp(this.stored, signal);
    return found && { ...found, box: new Box(whereabouts(this.stored).engine, found.id) };
  }

  /** Throws unless both the record and the container are there. */
  async require(signal: AbortSignal | undefined): Promise<Sighting> {
    const justMade = this.#justMade;
    this.#justMade = undefined;
    const sighting = justMade ?? (await this.sight(signal));
    await requireRecord(this.stored);
    if (sighting) return sighting;
    throw vanished(this.stored);
  }

  save(change: Partial<SandboxRecord>): Fallible<void> {
    return attempt(async () => {
      const record = await changeRecord(this.stored, change);
      this.stored = { ...this.stored, record };
    }, `update sandbox "${this.id}"`);
  }

  connect(
    env: Readonly<Record<string, string>>,
    signal: AbortSignal | undefined,
    looking?: boolean,
  ): Fallible<Connection> {
    const { passEnv = [], reconnectGraceMs: graceMs = 60_000, extraCertificates } = this.#yard.options;
    const passed = namedVariables(['TERM', 'TZ', ...passEnv]);
    return attempt(async () => {
      const to = { ...(await this.require(signal)), stored: this.stored, passed, env, graceMs, looking, signal };
      if (!looking) await forgetLook(this.stored);
      else if (!to.running) await noteLook(this.stored, to.finishedAt);
      const connection = await openSession({ ...to, placement: this, extraCertificates }).catch(async (error) => {
        await requireRecord(this.stored);
        throw error;
      });
      if (!looking) connection.closed.addEventListener('abort', () => void this.#markUsed());
      return connection;
    }, `start sandbox "${this.id}"`);
  }

  #markUsed(): Fallible<void> {
    return attempt(() => requireRecord(this.stored).then(() => markUsed(this.stored)));
  }

  noteUse(): Fallible<void> {
    return attempt(() => cancelRemovals(this.stored), `open sandbox "${this.id}"`).andThen(() => this.#markUsed());
  }

  claimRemoval(): Fallible<RemovalClaim> {
    return attempt(async () => {
      const claim = randomUUID();
      return {
        idleMs: Math.min(await claimRemoval(this.stored, claim), await this.#idleInEngine()),
        isInUse: () => attempt(async () => isInUse(this.stored, await this.sight())),
        endProcesses: () => this.stop(),
        commit: () => attempt(() => commitRemoval(this.stored, claim)),
        release: () => attempt(() => releaseRemoval(this.stored, claim)),
      };
    }, `remove sandbox "${this.id}"`);
  }

  /** An engine that does not answer is left for the checks under the claim to report. */
  async #idleInEngine(): Promise<number> {
    const idle = attempt(async () => {
      const sighting = this.settings.prepared ? await this.sight() : undefined;
      if (sighting?.running) return idleInside(sighting.box, this.stored);
      return Math.max(0, Math.floor(Date.now() - lastUseOf(this.stored, sighting?.finishedAt)));
    });
    return idle.unwrapOr(Number.POSITIVE_INFINITY);
  }

  usage(signal: AbortSignal | undefined): Fallible<Usage> {
    return attempt(async () => usageOf((await this.require(signal)).box, signal), `measure sandbox "${this.id}"`);
  }

  stop(): Fallible<void> {
    return attempt(() => this.#end('stop'), `stop sandbox "${this.id}"`);
  }

  /** The record goes last, so that a caller that is killed leaves no container without one. */
  destroy(): Fallible<void> {
    return attempt(() => this.#end('remove').then(() => this.forget()), `remove sandbox "${this.id}"`);
  }

  /** Removes all but the container. */
  async forget(): Promise<void> {
    await this.#yard.released?.(this.stored);
    if (await currentRecord(this.stored)) await removeDirectory(this.stored.directory);
    await clearClaims(this.stored);
  }

  async #end(how: 'stop' | 'remove'): Promise<void> {
    const sighting = await this.sight();
    if (sighting?.running) await shutDownHost(sighting.box, this.stored);
    await sighting?.box[how]();
    // What bears its mark on this machine, such as its gateway.
    await stopHost(this.stored);
  }
}
