import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { stateDirectory } from '../../support/caller/directories.ts';
import { toSandboxError } from '../../support/errors/convert.ts';
import { attempt } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type {
  LocalOptions,
  ResourceLimits,
  SandboxRecord,
  SandboxSummary,
  Walls,
} from '../../support/generated/types.ts';
import type { Driver, Ending, Settings } from '../../support/seam/driver.ts';
import { layersOf } from '../layers/claims.ts';
import { GatewayFiles } from '../network/files.ts';
import { lastUse } from './last-use.ts';
import { clearLeftovers } from './leftovers.ts';
import { adopt, isNameless, namelessEnding, wasJail } from './nameless.ts';
import { DirectoryPlacement, type HostLauncher } from './placement.ts';
import { layeredFormat, readRecord, recordFormat, safestSettings, summaryOf } from './record.ts';
import { createSandbox, directoryNames, findSandbox, layOut, type StoredSandbox } from './store.ts';

export interface DirectoryKind extends HostLauncher {
  readonly name: string;
  /** Commands get another HOME than the sandbox's, which then needs no toolchains. */
  readonly bareHome?: boolean;
  /** Settles the walls of a new sandbox. */
  walls?(root: string | undefined, store: string): Promise<Walls>;
  /** Tells whether a new sandbox is layered, and throws if it should be and cannot. */
  wantsLayers?(root: string | undefined, store: string): Promise<boolean>;
  /** Refuses limits that cannot be enforced, and gives the group to store with them. */
  admitLimits?(limits: ResourceLimits): string | undefined;
}

export type DirectoryDriver = Driver<DirectoryPlacement> & Required<Pick<Driver, 'inspect' | 'clearLeftovers'>>;

/** A listing lets the caller's other work through after so many. */
const recordsAtOnce = 32;

const existingRoot = (root: string): Promise<string> =>
  realpath(`${root}/`).catch((error) => Promise.reject(toSandboxError(error, `use ${root} as \`root\``)));

const answers = async (socket: HostSocket): Promise<boolean> => (await socket.connect())?.destroy() !== undefined;

/** A jail's stop for idleness is not over while its gateway still holds secrets. */
const isRunning = async ({ token, record }: StoredSandbox): Promise<boolean> =>
  (await answers(new HostSocket(token))) ||
  (record.idleStopMs !== undefined && record.walls !== undefined && answers(new GatewayFiles(token).control));

export const storeOf = ({ directory }: Pick<LocalOptions, 'directory'>): string =>
  resolve(directory ?? join(stateDirectory(), 'sandboxes'));

export async function newRecord(
  kind: DirectoryKind,
  store: string,
  id: string,
  root: string | undefined,
  settings: Settings,
  layered?: boolean,
): Promise<SandboxRecord> {
  const birth = { provider: kind.name, nonce: randomUUID(), createdAt: new Date().toISOString() };
  const cgroup = settings.limits && kind.admitLimits?.(settings.limits);
  const walls = await kind.walls?.(root, store);
  const storage = (layered ?? (await kind.wantsLayers?.(root, store))) ? layeredFormat : undefined;
  return { format: recordFormat, id, ...birth, root, walls, cgroup, ...settings, ...storage };
}

/** Keeps sandboxes as directories on this machine, each with a host behind a Unix socket. */
export function directoryDriver(
  kind: DirectoryKind,
  options: Pick<LocalOptions, 'directory' | 'root'>,
): DirectoryDriver {
  if (process.platform === 'win32') {
    throw new SandboxError(
      'Unsupported',
      `\`${kind.name}\` needs Linux or macOS. On Windows, run your program in WSL.`,
    );
  }
  const store = storeOf(options);

  async function locate(id: string): Promise<StoredSandbox> {
    const stored = await findSandbox(store, id);
    if (stored?.record.provider === kind.name) return stored;
    const hint = stored ? `It belongs to \`${stored.record.provider}\`.` : 'List them to see those that there are.';
    throw new SandboxError('NotFound', `There is no ${kind.name} sandbox "${id}" in ${store}. ${hint}`);
  }

  async function locateOrAdopt(id: string): Promise<StoredSandbox> {
    return locate(id).catch(async (error) => {
      if (!(await isNameless(join(store, id), error))) throw error;
      if (!kind.walls && wasJail(join(store, id))) throw error;
      const layered = existsSync(layersOf(join(store, id)));
      await adopt(join(store, id), await newRecord(kind, store, id, undefined, safestSettings, layered));
      return locate(id);
    });
  }

  const locateToEnd = (id: string): Promise<Ending> =>
    locate(id).then(
      (stored) => new DirectoryPlacement(stored, kind),
      async (error) =>
        (await isNameless(join(store, id), error)) ? namelessEnding(join(store, id)) : Promise.reject(error),
    );

  async function summarize(realStore: string, id: string): Promise<SandboxSummary[]> {
    // For many small files, the thread pool costs several times the reading.
    const found = await attempt(() => readRecord(join(store, id), async (path) => readFileSync(path)));
    if (found.isErr()) return [{ id, status: 'unreadable' }];
    if (found.value?.id !== id || found.value.provider !== kind.name) return [];
    const sandbox = layOut(join(realStore, id), found.value);
    return [summaryOf(sandbox.record, sandbox.root, await isRunning(sandbox), lastUse(sandbox))];
  }

  return {
    capabilities: {},

    create: (id, settings) =>
      attempt(async () => {
        const root = options.root === undefined ? undefined : await existingRoot(options.root);
        const stored = await createSandbox(store, await newRecord(kind, store, id, root, settings), {
          bareHome: kind.bareHome,
        });
        return new DirectoryPlacement(stored, kind);
      }, `create a sandbox in ${store}`),

    find: (id) => attempt(async () => new DirectoryPlacement(await locateOrAdopt(id), kind), `read sandbox "${id}"`),

    findToEnd: (id) => attempt(() => locateToEnd(id), `read sandbox "${id}"`),

    inspect: (id) =>
      attempt(async () => {
        const sandbox = await locate(id);
        // A handle writes to the record before it lets go.
        return { running: await isRunning(sandbox), record: (await locate(id)).record };
      }, `read sandbox "${id}"`),

    clearLeftovers: (ageMs) => attempt(() => clearLeftovers(store, ageMs), `prune ${store}`),

    list: () =>
      attempt(async () => {
        const summaries: SandboxSummary[] = [];
        const names = (await directoryNames(store)).filter((name) => !name.startsWith('.'));
        const realStore = names.length > 0 ? await realpath(store) : store;
        for (const [index, name] of names.entries()) {
          summaries.push(...(await summarize(realStore, name)));
          if (index % recordsAtOnce === recordsAtOnce - 1) await setImmediate();
        }
        return summaries;
      }, `list ${store}`),
  };
}
