import { randomUUID } from 'node:crypto';
import { requireNoPathToOthers } from '../../../supervisor/copies/aliases.ts';
import { layOut, type StoredSandbox } from '../../../supervisor/store/store.ts';
import { attempt, type Fallible } from '../../../support/errors/result.ts';
import type { Hello, Located, SettingsChange, Supervisor, Usage } from '../../../support/generated/types.ts';
import type { Connection, Copier, Placement, RemovalClaim, Settings } from '../../../support/seam/driver.ts';
import { connect } from './connect.ts';
import type { FarSupervisor } from './far-supervisor.ts';

/** What a handle knows of its machine. */
export interface Site {
  readonly far: FarSupervisor;
  readonly graceMs: number;
}

/** A sandbox that a supervisor on another machine keeps. */
export class SupervisedPlacement implements Placement {
  readonly id: string;
  readonly root: string;
  settings: Settings;
  readonly connectUnconfined?: (signal: AbortSignal | undefined) => Fallible<Connection>;
  readonly copier: Copier | undefined;
  readonly #site: Site;
  #stored: StoredSandbox;

  constructor({ directory, record }: Located, site: Site, { copied = true } = {}) {
    this.#stored = layOut(directory, record);
    this.#site = site;
    this.id = record.id;
    this.root = this.#stored.root;
    this.settings = record;
    if (record.walls) this.connectUnconfined = (signal) => this.#connect(true, {}, signal);
    this.copier = record.walls && record.root === undefined && copied ? this.#copier() : undefined;
  }

  checkEscalation(): void {
    requireNoPathToOthers(this.#stored);
  }

  save(change: SettingsChange): Fallible<void> {
    return this.#repeat((supervisor, sandbox) => supervisor.save({ sandbox, change })).map((record) => {
      this.#stored = { ...this.#stored, record };
      this.settings = record;
    });
  }

  connect(env: Hello['env'], signal: AbortSignal | undefined, looking?: boolean): Fallible<Connection> {
    return this.#connect(false, env, signal, looking);
  }

  noteUse(): Fallible<void> {
    return this.#repeat((supervisor, sandbox) => supervisor.noteUse({ sandbox }));
  }

  claimRemoval(): Fallible<RemovalClaim> {
    const claim = randomUUID();
    return this.#repeat((supervisor, sandbox) => supervisor.claimRemoval({ sandbox, claim })).map((idleMs) => ({
      idleMs,
      isInUse: () => this.#repeat((supervisor, sandbox) => supervisor.isInUse({ sandbox })),
      endProcesses: () => this.stop(),
      commit: () => this.#repeat((supervisor, sandbox) => supervisor.commitRemoval({ sandbox, claim })),
      release: () => this.#repeat((supervisor, sandbox) => supervisor.releaseRemoval({ sandbox, claim })),
    }));
  }

  usage(signal: AbortSignal | undefined): Fallible<Usage> {
    return this.#repeat((supervisor, sandbox) => supervisor.usage({ sandbox, signal }));
  }

  stop(): Fallible<void> {
    return this.#repeat((supervisor, sandbox) => supervisor.stop({ sandbox }));
  }

  destroy(): Fallible<void> {
    return this.#repeat((supervisor, sandbox) => supervisor.destroy({ sandbox }));
  }

  get #located(): Located {
    return { directory: this.#stored.directory, record: this.#stored.record };
  }

  #repeat<T>(call: (supervisor: Supervisor, sandbox: Located) => Fallible<T>): Fallible<T> {
    return this.#site.far.repeat((supervisor) => call(supervisor, this.#located));
  }

  #connect(
    unconfined: boolean,
    env: Hello['env'],
    signal: AbortSignal | undefined,
    looking?: boolean,
  ): Fallible<Connection> {
    const destination = { ...this.#site, sandbox: this.#located, placement: this, unconfined, env, looking };
    return attempt(() => connect(destination, signal), `start sandbox "${this.id}"`);
  }

  #copier(): Copier {
    const { far } = this.#site;
    return {
      snapshot: (input) =>
        far.use(({ supervisor }) => supervisor.snapshot({ ...input, sandbox: this.#located }), input?.signal),
      fork: (id, envNames, signal) =>
        far
          .use(({ supervisor }) => supervisor.fork({ sandbox: this.#located, id, envNames, signal }), signal)
          .map((copy) => new SupervisedPlacement(copy, this.#site)),
    };
  }
}
