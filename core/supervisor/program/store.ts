import { attempt, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Located } from '../../support/generated/types.ts';
import type { Copier } from '../../support/seam/driver.ts';
import { checkLimits } from '../cgroups/parent.ts';
import { checkIsolation } from '../confine/availability.ts';
import { checkRedirection } from '../confine/redirect.ts';
import { requireCopyTools } from '../copies/tools.ts';
import type { Handlers } from '../generated/dispatch.ts';
import { checkLayers } from '../layers/availability.ts';
import { isInUse } from '../store/in-use.ts';
import { mergeListings } from '../store/listings.ts';
import type { DirectoryPlacement } from '../store/placement.ts';
import { claimRemoval, commitRemoval, releaseRemoval } from '../store/removal.ts';
import { requireRecord } from '../store/store.ts';
import type { DoorHandlers } from './doors.ts';
import { type Kinds, located } from './kinds.ts';
import { forCaller, type TemplateHandlers } from './templates.ts';

/** The calls that are one call of the store, or of a sandbox in it. */
export function storeHandlers(kinds: Kinds): Omit<Handlers, keyof DoorHandlers | keyof TemplateHandlers> {
  function copierOf(sandbox: Located): Copier<DirectoryPlacement> {
    const { copier } = kinds.place(sandbox);
    if (copier) return copier;
    throw new SandboxError('Unsupported', 'Only a jail with files of its own can be copied.');
  }

  return {
    checkMachine: async () => ({
      isolation: await checkIsolation(),
      redirection: await checkRedirection(),
      layers: await checkLayers(kinds.store),
      limits: checkLimits(kinds.cgroup),
      copies: (await attempt(requireCopyTools)).match(
        () => undefined,
        ({ message }) => message,
      ),
    }),

    async create({ id, settings, nonce }) {
      const made = await kinds.chosen.create(id, { ...settings, nonce }, undefined);
      if (made.isOk()) return located(made.value);
      // The link may have dropped after a first attempt had made it.
      const found = await kinds.chosen.inspect(id, undefined);
      if (found.isErr() || found.value.record.nonce !== nonce) throw made.error;
      return located(await unwrap(kinds.chosen.find(id, undefined)));
    },
    find: async ({ id, signal }) => located(await unwrap((await kinds.driverFor(id)).find(id, signal))),
    inspect: async ({ id, signal }) => unwrap((await kinds.driverFor(id)).inspect(id, signal)),
    list: ({ signal }) => Promise.all(kinds.found.map((driver) => unwrap(driver.list(signal)))).then(mergeListings),
    clearLeftovers: ({ ageMs, signal }) => unwrap(kinds.chosen.clearLeftovers(ageMs, signal)),

    async save({ sandbox, change }) {
      const placement = kinds.place(sandbox);
      await unwrap(placement.save(change));
      return requireRecord(placement.stored);
    },
    usage: ({ sandbox, signal }) => unwrap(kinds.place(sandbox).usage(signal)),
    stop: ({ sandbox }) => unwrap(kinds.place(sandbox).stop()),
    destroy: ({ sandbox }) => unwrap(kinds.place(sandbox).destroy()),

    noteUse: ({ sandbox }) => unwrap(kinds.place(sandbox).noteUse()),
    claimRemoval: ({ sandbox, claim }) => claimRemoval(kinds.place(sandbox).stored, claim),
    isInUse: ({ sandbox }) => isInUse(kinds.place(sandbox).stored),
    commitRemoval: ({ sandbox, claim }) => commitRemoval(kinds.place(sandbox).stored, claim),
    releaseRemoval: ({ sandbox, claim }) => releaseRemoval(kinds.place(sandbox).stored, claim),

    snapshot: ({ sandbox, ...input }) => unwrap(copierOf(sandbox).snapshot(input)),
    fork: ({ sandbox, id, envNames, signal }) => forCaller(copierOf(sandbox).fork(id, envNames, signal), signal),
    restore: ({ id, settings, snapshot, signal }) =>
      forCaller(kinds.snapshots.restore({ id, settings, signal }, snapshot), signal),
    listSnapshots: (input) => unwrap(kinds.snapshots.listSnapshots(input)),
    removeSnapshot: (input) => unwrap(kinds.snapshots.removeSnapshot(input)),
    pruneSnapshots: (input) => unwrap(kinds.snapshots.pruneSnapshots(input)),
  };
}
