import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { dirname } from 'node:path';
import { okAsync } from 'neverthrow';
import { HostConnection, type HostConnectionOptions } from '../../machine/host/client/connection.ts';
import { thawing } from '../../machine/host/processes/thaw.ts';
import { type HostCommand, HostSocket } from '../../machine/host/start/socket.ts';
import { flushFileSystem } from '../../support/caller/durable.ts';
import { ignoring } from '../../support/errors/convert.ts';
import { destroyed, rootless } from '../../support/errors/endings.ts';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Hello, Usage } from '../../support/generated/types.ts';
import type { Connection, Copier, Placement, RemovalClaim, Settings } from '../../support/seam/driver.ts';
import { removeUnusedLayers } from '../layers/claims.ts';
import { usageOf } from '../usage/usage.ts';
import { isInUse } from './in-use.ts';
import {
  cancelRemovals,
  claimRemoval,
  clearClaims,
  commitRemoval,
  markUsed,
  releaseRemoval,
  removeDirectory,
} from './removal.ts';
import { removeTree } from './remove-tree.ts';
import { stopHost } from './stop-host.ts';
import { changeRecord, currentRecord, requireRecord, type StoredSandbox, unconfinedSide } from './store.ts';

/** What sets one provider of directories apart from another. */
export interface HostLauncher {
  /** `scratch` is a private directory beside the host's socket. */
  command(sandbox: StoredSandbox, scratch: string): Promise<HostCommand>;
  baseEnv(sandbox: StoredSandbox): Record<string, string>;
  /** Called whenever a caller has reached the host. */
  reached?(sandbox: StoredSandbox): void;
  /** For a launcher whose walls can be lost: gives the check that one connection makes before each call. */
  wallCheck?(sandbox: StoredSandbox): () => SandboxError | undefined;
  /** The error for a host that exits as it starts, given what it printed. */
  startFailure?(output: string): SandboxError;
  /** For a launcher that has a say over its host's network. */
  withNetwork?(
    sandbox: StoredSandbox,
    placement: Placement,
    connection: Connection,
    signal: AbortSignal | undefined,
  ): Fallible<Connection>;
  /** For a launcher that confines its host: one that does not. */
  unconfined?(sandbox: StoredSandbox): HostLauncher;
  checkEscalation?(sandbox: StoredSandbox): void;
  copier?(sandbox: StoredSandbox): Copier<DirectoryPlacement> | undefined;
}

const connectAttempts = 4;

/** A Unix socket breaks only when one end is gone, so there is no grace to wait out. */
const greet = (
  socket: Socket,
  hello: Pick<HostConnectionOptions, 'baseEnv' | 'env' | 'looking' | 'thaw' | 'objection'>,
  signal: AbortSignal | undefined,
): Fallible<Connection> => HostConnection.open({ ...hello, graceMs: 0, signal, dial: () => okAsync(socket) });

export class DirectoryPlacement implements Placement {
  readonly id: string;
  readonly root: string;
  settings: Settings;
  readonly connectUnconfined?: (signal: AbortSignal | undefined) => Fallible<Connection>;
  readonly copier: Copier<DirectoryPlacement> | undefined;
  readonly stored: StoredSandbox;
  readonly #launcher: HostLauncher;

  constructor(stored: StoredSandbox, launcher: HostLauncher) {
    this.id = stored.record.id;
    this.root = stored.root;
    this.settings = stored.record;
    this.stored = stored;
    this.#launcher = launcher;
    this.copier = launcher.copier?.(stored);
    const unconfined = launcher.unconfined?.(stored);
    if (unconfined)
      this.connectUnconfined = (signal) => this.#connect(unconfinedSide(stored), unconfined, { env: {} }, signal);
  }

  checkEscalation(): void {
    this.#launcher.checkEscalation?.(this.stored);
  }

  save(change: Partial<Settings>): Fallible<void> {
    return attempt(async () => {
      // What its template has made must not be lost once the record says that it is there.
      if (change.prepared) await flushFileSystem(this.root);
      this.settings = await changeRecord(this.stored, change);
    }, `update sandbox "${this.id}"`);
  }

  connect(
    env: Readonly<Record<string, string>>,
    signal: AbortSignal | undefined,
    looking?: boolean,
  ): Fallible<Connection> {
    return this.#unlessDestroyed(
      this.#connect(this.stored, this.#launcher, { env, looking }, signal).andThen(
        (connection) => this.#launcher.withNetwork?.(this.stored, this, connection, signal) ?? okAsync(connection),
      ),
    );
  }

  /** A destroy cannot end what starts after it has looked, so whoever starts a host looks for the record again. */
  #unlessDestroyed(connecting: Fallible<Connection>): Fallible<Connection> {
    return attempt(async () => {
      const connection = await connecting;
      if (await currentRecord(this.stored).catch(() => true)) return unwrap(connecting);
      const error = destroyed(this.id);
      if (connection.isOk()) connection.value.close(error);
      await this.stop();
      throw error;
    });
  }

  #connect(
    side: StoredSandbox,
    launcher: HostLauncher,
    given: Pick<Hello, 'env' | 'looking'>,
    signal: AbortSignal | undefined,
  ): Fallible<Connection> {
    return attempt(async () => {
      await requireRecord(this.stored);
      if (!(await stat(this.root).catch(ignoring('ENOENT')))) throw rootless(this.id, this.root);
      const host = new HostSocket(side.token);
      const hello = { ...given, baseEnv: launcher.baseEnv(side), thaw: thawing(side.token) };
      // An idle host can exit just as it is called.
      for (let tries = 0; tries < connectAttempts; tries += 1) {
        const socket = await host.connectOrStart(() => {
          host.noteOwner(this.stored.directory);
          return launcher.command(side, host.directory);
        });
        if (socket) launcher.reached?.(side);
        const objection = launcher.wallCheck?.(side);
        const connection = socket && (await greet(socket, { ...hello, objection }, signal));
        if (connection?.isOk()) {
          const lost = objection?.();
          if (!lost) return connection.value;
          connection.value.close(lost);
          await stopHost(side);
        }
        if (connection?.isErr() && connection.error.code !== 'ConnectionLost') throw connection.error;
      }
      if (launcher.startFailure) throw launcher.startFailure(host.lastWords());
      throw new SandboxError('Unavailable', `The host of sandbox "${this.id}" exits as it starts. ${host.lastWords()}`);
    }, `start sandbox "${this.id}"`);
  }

  noteUse(): Fallible<void> {
    return attempt(async () => {
      await cancelRemovals(this.stored);
      await Promise.all([requireRecord(this.stored), markUsed(this.stored)]);
    }, `open sandbox "${this.id}"`);
  }

  claimRemoval(): Fallible<RemovalClaim> {
    return attempt(async () => {
      const claim = randomUUID();
      return {
        idleMs: await claimRemoval(this.stored, claim),
        isInUse: () => attempt(() => isInUse(this.stored)),
        endProcesses: () => this.stop(),
        commit: () => attempt(() => commitRemoval(this.stored, claim)),
        release: () => attempt(() => releaseRemoval(this.stored, claim)),
      };
    }, `remove sandbox "${this.id}"`);
  }

  usage(signal: AbortSignal | undefined): Fallible<Usage> {
    return attempt(async () => {
      await requireRecord(this.stored);
      return usageOf(this.stored, signal);
    }, `measure sandbox "${this.id}"`);
  }

  stop(): Fallible<void> {
    return attempt(async () => {
      if (!this.connectUnconfined) return stopHost(this.stored);
      // The last process of an overlay writes out the whole file system as it ends, and would be taken for stuck.
      if (this.stored.record.storage && new HostSocket(this.stored.token).used) await flushFileSystem(this.root);
      const outside = unconfinedSide(this.stored);
      const stops = [stopHost(this.stored), stopHost(outside)];
      // One that went on after the other had failed would end a host that a later resume starts.
      await Promise.allSettled(stops);
      await Promise.all(stops);
      if (await currentRecord(this.stored).catch(() => undefined)) await removeTree(outside.directory);
    }, `stop sandbox "${this.id}"`);
  }

  destroy(): Fallible<void> {
    return this.stop().andThen(() =>
      attempt(async () => {
        if (await currentRecord(this.stored)) await removeDirectory(this.stored.directory);
        // A resume has started a host since the stop.
        if (new HostSocket(this.stored.token).used) await stopHost(this.stored);
        await clearClaims(this.stored);
        if (this.stored.record.storage) await removeUnusedLayers(dirname(this.stored.directory));
      }, `remove sandbox "${this.id}"`),
    );
  }
}
