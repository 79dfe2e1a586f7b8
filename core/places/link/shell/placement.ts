import { markerName } from '../../../machine/host/processes/tree.ts';
import { fitsSocket } from '../../../machine/shell/runtime.ts';
import { cannotStopWhenIdle } from '../../../sandbox/idle.ts';
import type { StoredSandbox } from '../../../supervisor/store/store.ts';
import { attempt, type Fallible, unlessAborted, unwrap } from '../../../support/errors/result.ts';
import type { Connection, Placement, RemovalClaim, Settings } from '../../../support/seam/driver.ts';
import type { Line } from '../line.ts';
import type { Survey } from '../survey.ts';
import { hasMoreThanHolders } from './held-env.ts';
import { claimRemoval, noteUse } from './removal.ts';
import { shellSession } from './session.ts';
import { shortTmp } from './short-tmp.ts';
import type { ShellStore } from './store.ts';

/** What a handle knows of its machine. */
export interface Site {
  readonly line: Line;
  readonly store: ShellStore;
  readonly survey: Fallible<Survey>;
}

export class ShellPlacement implements Placement {
  readonly id: string;
  readonly root: string;
  settings: Settings;
  readonly #stored: StoredSandbox;
  readonly #site: Site;
  #stopping = false;

  constructor(stored: StoredSandbox, site: Site) {
    this.id = stored.record.id;
    this.root = stored.root;
    this.settings = stored.record;
    this.#stored = stored;
    this.#site = site;
  }

  save(change: Partial<Settings>): Fallible<void> {
    return attempt(async () => {
      this.settings = await this.#site.store.update(this.#stored, change);
    });
  }

  connect(
    env: Readonly<Record<string, string>>,
    signal: AbortSignal | undefined,
    looking?: boolean,
  ): Fallible<Connection> {
    return attempt(async () => {
      const [{ line }, stored] = [this.#site, this.#stored];
      if (this.settings.idleStopMs !== undefined && Object.keys(env).length > 0) throw cannotStopWhenIdle();
      const { uid, env: login } = await unwrap(unlessAborted(this.#site.survey, signal));
      const tmp = shortTmp(uid, stored);
      const TMPDIR = login.TMPDIR && fitsSocket(login.TMPDIR) ? login.TMPDIR : tmp;
      const baseEnv = { HOME: stored.home, ...login, TMPDIR };
      this.#stopping = false;
      const hasEnv = this.settings.envNames.length > 0;
      return shellSession(line, stored, {
        baseEnv,
        env,
        signal,
        hasEnv,
        looking,
        shortTmp: tmp,
        stopping: () => this.#stopping,
      });
    }, `start sandbox "${this.id}"`);
  }

  noteUse(): Fallible<void> {
    return attempt(() => noteUse(this.#site.line, this.#stored));
  }

  claimRemoval(): Fallible<RemovalClaim> {
    return attempt(async () => ({
      ...(await claimRemoval(this.#site.line, this.#stored)),
      isInUse: () => attempt(() => hasMoreThanHolders(this.#site.line, markerName(this.#stored.token))),
      endProcesses: () => this.stop(),
    }));
  }

  stop(): Fallible<void> {
    return this.#end('stop');
  }

  destroy(): Fallible<void> {
    return this.#end('destroy');
  }

  #end(how: 'stop' | 'destroy'): Fallible<void> {
    this.#stopping = true;
    return attempt(() => this.#site.store.end(this.#stored, how), `${how} sandbox "${this.id}"`);
  }
}
