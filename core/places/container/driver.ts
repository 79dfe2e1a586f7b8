import { isPreparing } from '../../sandbox/abandoned.ts';
import { storeOf } from '../../supervisor/store/driver.ts';
import { findSandbox } from '../../supervisor/store/store.ts';
import { attempt } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { ContainerOptions } from '../../support/generated/types.ts';
import type { Driver } from '../../support/seam/driver.ts';
import { adopt, listSandboxes } from './census.ts';
import { copierOf } from './copies/copier.ts';
import { releaseCopies } from './copies/images.ts';
import { snapshotStore } from './copies/snapshot-store.ts';
import { createContainer, newRecord, providerName, requireImage } from './create.ts';
import { chooseEngine } from './engine/choose.ts';
import { pull } from './engine/pull.ts';
import { clearContainerLeftovers } from './leftovers.ts';
import { ContainerPlacement, type Yard } from './placement.ts';

/** Keeps each sandbox as a container, with its record in an ordinary store on this machine. */
export function containerDriver(options: ContainerOptions): Driver {
  if (process.platform === 'win32')
    throw new SandboxError('Unsupported', '`container` needs Linux or macOS. On Windows, run your program in WSL.');
  const store = storeOf(options);
  const yard: Yard = {
    store,
    options,
    copier: (placement) => copierOf(yard, placement),
    released: (stored) => releaseCopies(store, stored.record.container),
  };

  async function locate(id: string, signal: AbortSignal | undefined): Promise<ContainerPlacement> {
    const stored = (await findSandbox(store, id)) ?? (await adopt(yard, id, signal).then(() => findSandbox(store, id)));
    if (stored?.record.provider === providerName) return new ContainerPlacement(stored, yard);
    const hint = stored ? `It belongs to \`${stored.record.provider}\`.` : 'List them to see those that there are.';
    throw new SandboxError('NotFound', `There is no container sandbox "${id}" in ${store}. ${hint}`);
  }

  return {
    capabilities: { isolation: true },
    hasGateway: true,
    snapshots: snapshotStore(yard),

    create: (id, settings, signal) =>
      attempt(async () => {
        const [image, engine] = [requireImage(options), await chooseEngine(options.engine, signal)];
        const record = newRecord(id, settings, { engine, image, copies: [] });
        return createContainer(yard, record, { signal, whenMissing: () => pull(engine, image, options, signal) });
      }, `create a sandbox in ${store}`),

    find: (id, signal) => attempt(() => locate(id, signal), `read sandbox "${id}"`),

    isPrepared: (id, signal) => attempt(async () => (await locate(id, signal)).settings.prepared),

    inspect: (id, signal) =>
      attempt(async () => {
        const sighting = await (await locate(id, signal)).sight(signal);
        // A handle writes to the record before it lets go.
        const record = (await locate(id, signal)).settings;
        if (isPreparing(record)) return { running: true, record };
        // One without its container holds no work to look at, like one that was never prepared.
        return { running: sighting?.running === true, record: sighting ? record : { ...record, prepared: false } };
      }, `read sandbox "${id}"`),

    list: (signal) => attempt(() => listSandboxes(yard, signal), `list ${store}`),

    clearLeftovers: (ageMs, signal) => attempt(() => clearContainerLeftovers(yard, ageMs, signal), `prune ${store}`),
  };
}
