import { askToShutDown, shutDown } from '../../machine/host/client/shut-down.ts';
import { fitsSocket } from '../../machine/shell/runtime.ts';
import type { StoredSandbox } from '../../supervisor/store/store.ts';
import { attempt, type Fallible, unlessAborted, unwrap } from '../../support/errors/result.ts';
import type { Connection, Placement, RemovalClaim, Settings } from '../../support/seam/driver.ts';
import { hostDial, hostSession } from './host-session.ts';
import type { Line } from './line.ts';
import { claimRemoval, noteUse } from './removal.ts';
import { shellSession } from './shell-session.ts';
import { shortTmp } from './short-tmp.ts';
import type { RemoteStore } from './store.ts';
import type { Survey } from './survey.ts';

/** What a handle knows of its machine. */
export interface Site {
  readonly line: Line;
  readonly store: RemoteStore;
  readonly survey: Fallible<Survey>;
  readonly graceMs: number;
}

export class RemotePlacement implements Placement {
  readonly id: string;
  readonly root: string;
  settings: Settings;
  readonly #stored: StoredSandbox;
  readonly #site: Site;
  #session: Connection | undefined;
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

  connect(env: Readonly<Record<string, string>>, signal: AbortSignal | undefined): Fallible<Connection> {
    return attempt(async () => {
      const [{ line, graceMs }, stored] = [this.#site, this.#stored];
      const { node, uid, env: login } = await unwrap(unlessAborted(this.#site.survey, signal));
      const tmp = shortTmp(uid, stored);
      const TMPDIR = login.TMPDIR && fitsSocket(login.TMPDIR) ? login.TMPDIR : tmp;
      const baseEnv = { HOME: stored.home, ...login, TMPDIR };
      this.#stopping = false;
      const hasEnv = this.settings.envNames.length > 0;
      this.#session = await (node === undefined
        ? shellSession(line, stored, { baseEnv, env, signal, hasEnv, shortTmp: tmp, stopping: () => this.#stopping })
        : hostSession({ line, stored, node }, { baseEnv, env, signal, graceMs }));
      return this.#session;
    }, `start sandbox "${this.id}"`);
  }

  noteUse(): Fallible<void> {
    return attempt(() => noteUse(this.#site.line, this.#stored));
  }

  claimRemoval(): Fallible<RemovalClaim> {
    return attempt(async () => ({
      ...(await claimRemoval(this.#site.line, this.#stored)),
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
    const { line, store, survey } = this.#site;
    const end = async (): Promise<void> => {
      // A live host knows of processes that have shed their mark. One that cannot be reached is swept too.
      const node = (await survey).unwrapOr(undefined)?.node;
      if (node !== undefined && this.#session?.closed.aborted === false) await shutDown(this.#session);
      else if (node !== undefined) await askToShutDown(hostDial({ line, stored: this.#stored, node }, 'join'));
      await store.end(this.#stored, how);
    };
    this.#stopping = true;
    return attempt(() => line.use(end), `${how} sandbox "${this.id}"`);
  }
}
