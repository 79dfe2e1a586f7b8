import { join } from 'node:path';
import { fitsSocket } from '../../machine/shell/runtime.ts';
import { expandHome } from '../../support/caller/directories.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Located, SupervisorSettings } from '../../support/generated/types.ts';
import type { SnapshotStore } from '../../support/seam/driver.ts';
import { jailDriver, jailKind } from '../confine/driver.ts';
import type { JailOptions } from '../confine/options.ts';
import { type DirectoryDriver, type DirectoryKind, directoryDriver, storeOf } from '../store/driver.ts';
import { wasJail } from '../store/nameless.ts';
import { DirectoryPlacement } from '../store/placement.ts';
import { plainHostCommand } from '../store/plain-host.ts';
import { jailedName } from '../store/record.ts';
import { makeShortPaths, shortPath } from '../store/short-paths.ts';
import { findSandbox, layOut } from '../store/store.ts';

/** The caller cannot know this account's home, or its state directory. */
function settled(settings: SupervisorSettings): JailOptions {
  const { name, directory, root, readable, writable, hidden, extraCertificates } = settings;
  return {
    ...settings,
    name: jailedName(name),
    directory: storeOf({ directory: directory && expandHome(directory) }),
    root: root && expandHome(root),
    readable: readable?.map(expandHome),
    writable: writable?.map(expandHome),
    hidden: hidden?.map(expandHome),
    extraCertificates: extraCertificates?.map(expandHome),
  };
}

/** With no jail, commands start from the account's own login. */
const accountKind = ({ name, login }: SupervisorSettings): DirectoryKind => ({
  name,
  bareHome: true,
  baseEnv: (sandbox) => ({
    HOME: sandbox.home,
    ...login,
    TMPDIR: login.TMPDIR && fitsSocket(login.TMPDIR) ? login.TMPDIR : shortPath(sandbox, 'tmp'),
  }),
  reached: makeShortPaths,
  command: plainHostCommand,
});

export const located = ({ stored: { directory, record } }: DirectoryPlacement): Located => ({ directory, record });

/** The two kinds of sandbox that a provider has on this machine. Each stays the kind that it was created as. */
export class Kinds {
  /** Of the kind that the provider creates. */
  readonly chosen: DirectoryDriver;
  /** A provider that asks for isolation finds nothing else. Any other finds both kinds. */
  readonly found: readonly DirectoryDriver[];
  readonly #options: JailOptions;
  readonly #jailed: DirectoryDriver;
  readonly #kinds: Readonly<Record<'plain' | 'jailed', DirectoryKind>>;

  constructor(settings: SupervisorSettings) {
    // The store is where the link's own variables put it, since a machine with no Node goes by those.
    this.#options = settled(settings);
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, settings.login);
    this.#kinds = { plain: accountKind(settings), jailed: jailKind(this.#options) };
    this.#jailed = jailDriver(this.#options);
    this.chosen = settings.isolate ? this.#jailed : directoryDriver(this.#kinds.plain, this.#options);
    this.found = [...new Set([this.chosen, this.#jailed])];
  }

  get store(): string {
    return storeOf(this.#options);
  }

  get cgroup(): string | undefined {
    return this.#options.cgroup;
  }

  get snapshots(): SnapshotStore<DirectoryPlacement> {
    if (this.chosen.snapshots) return this.chosen.snapshots;
    throw new SandboxError('Unsupported', 'Snapshots need `isolate`.', { details: { capability: 'snapshots' } });
  }

  async driverFor(id: string): Promise<DirectoryDriver> {
    const { store } = this;
    const jailed = await findSandbox(store, id).then(
      (stored) => stored?.record.provider === this.#options.name,
      () => wasJail(join(store, id)),
    );
    return jailed ? this.#jailed : this.chosen;
  }

  kindOf({ record }: Located): DirectoryKind {
    return record.provider === this.#options.name ? this.#kinds.jailed : this.#kinds.plain;
  }

  place(sandbox: Located): DirectoryPlacement {
    return new DirectoryPlacement(layOut(sandbox.directory, sandbox.record), this.kindOf(sandbox));
  }
}
