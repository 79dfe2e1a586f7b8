import { randomUUID } from 'node:crypto';
import { recordFormat, safestSettings } from '../../supervisor/store/record.ts';
import { anySignal } from '../../support/async/signals.ts';
import { destroyed } from '../../support/errors/endings.ts';
import { attempt } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { LauncherOptions, SandboxRecord } from '../../support/generated/types.ts';
import type { Driver, Placement, Settings } from '../../support/seam/driver.ts';
import { Line } from './line.ts';
import { RemotePlacement, type Site } from './placement.ts';
import type { Dial } from './remote.ts';
import { RemoteStore } from './store.ts';
import { survey } from './survey.ts';

export interface RemoteKind {
  readonly name: string;
  readonly dial: Dial;
}

export type RemoteOptions = Pick<LauncherOptions, 'directory' | 'root' | 'reconnectGraceMs' | 'loginShell'>;

const defaultGraceMs = 60_000;

/** Keeps sandboxes as directories on another machine. Each placement has a link of its own. */
export function remoteDriver({ name, dial }: RemoteKind, options: RemoteOptions = {}): Driver {
  const { directory, loginShell, reconnectGraceMs: graceMs = defaultGraceMs } = options;

  function newRecord(id: string, root: string | undefined, settings: Settings): SandboxRecord {
    const birth = { provider: name, nonce: randomUUID(), createdAt: new Date().toISOString() };
    return { format: recordFormat, id, ...birth, root, ...settings };
  }

  /** The login is surveyed while `place` works on the record, which saves its round trips. */
  async function onSite(
    signal: AbortSignal | undefined,
    place: (site: Site) => Promise<Placement>,
  ): Promise<Placement> {
    const line = new Line(dial);
    const unwanted = new AbortController();
    return line.use(() => {
      const stopper = anySignal(signal, unwanted.signal);
      const surveyed = attempt(() => survey(line, { loginShell, signal: stopper }));
      return place({ line, store: new RemoteStore(line, directory), survey: surveyed, graceMs }).catch((error) => {
        unwanted.abort();
        throw error;
      });
    }, signal);
  }

  return {
    capabilities: {},

    create: (id, settings, signal) =>
      attempt(() =>
        onSite(signal, async (site) => {
          const root = options.root === undefined ? undefined : await site.store.existingRoot(options.root, signal);
          checkAborted(signal);
          const stored = await site.store.create(newRecord(id, root, settings));
          return new RemotePlacement(stored, site);
        }),
      ),

    find: (id, signal) =>
      attempt(() =>
        onSite(signal, async (site) => {
          const { store, stored } = await site.store.find(id, signal, newRecord(id, undefined, safestSettings));
          if (stored?.record.provider === name) return new RemotePlacement(stored, site);
          const hint = stored
            ? `It belongs to \`${stored.record.provider}\`.`
            : 'List them to see those that there are.';
          throw new SandboxError('NotFound', `There is no ${name} sandbox "${id}" in ${store}. ${hint}`);
        }),
      ),

    inspect: (id, signal) =>
      attempt(async () => {
        const store = new RemoteStore(new Line(dial), directory);
        const { stored } = await store.find(id, signal);
        if (!stored) throw destroyed(id);
        return { record: stored.record, running: await store.isRunning(stored, signal) };
      }),

    clearLeftovers: (ageMs, signal) =>
      attempt(() => new RemoteStore(new Line(dial), directory).clearLeftovers(ageMs, signal)),

    list: (signal) => attempt(() => new RemoteStore(new Line(dial), directory).list(name, signal)),
  };
}
