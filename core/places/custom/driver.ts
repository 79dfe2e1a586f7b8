import { errAsync } from 'neverthrow';
import { attempt } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import { cleanUp } from '../../support/errors/warn.ts';
import type { NetworkPolicy, SandboxSummary } from '../../support/generated/types.ts';
import type { Driver, Placement, Settings } from '../../support/seam/driver.ts';
import type { Fleet, Signal, Unit } from './seam.ts';
import { around, type Ending, end } from './tenancy.ts';
import { cannot, theirs } from './theirs.ts';

/** Gives each sandbox a machine of its own. */
export function fleetDriver(fleet: Fleet): Driver {
  const { name } = fleet;
  const creating = new Set<string>();
  const look = (id: string, signal: Signal): Promise<Unit | undefined> =>
    theirs(`find ${name} sandbox "${id}"`, () => fleet.find?.(id, signal), signal);

  async function locate(id: string, signal: Signal): Promise<Unit> {
    if (!fleet.find) throw cannot(name, 'find a sandbox again. Keep the handle that `create` gave');
    const unit = await look(id, signal);
    if (unit) return unit;
    throw new SandboxError('NotFound', `There is no ${name} sandbox "${id}". ${fleet.notFoundHint ?? ''}`.trim());
  }

  const taken = (id: string): SandboxError =>
    new SandboxError('AlreadyExists', `The ${name} sandbox "${id}" already exists. Resume it, or choose another id.`);

  async function create(id: string, settings: Settings, signal: Signal, network?: NetworkPolicy): Promise<Placement> {
    const exists = async (): Promise<unknown> => (fleet.has ?? fleet.find)?.(id, signal);
    if (await theirs(`find ${name} sandbox "${id}"`, exists, signal)) throw taken(id);
    // An abort does not cut this short, since only its answer tells what there is to remove.
    const unit = await theirs(`create ${name} sandbox "${id}"`, () => fleet.create(id, signal, network), signal);
    try {
      checkAborted(signal);
      const inside = await unit.inside(signal);
      return around(fleet, unit, inside, await inside.create(settings, signal));
    } catch (error) {
      // The provider gave two callers one machine, and the other's sandbox lives there.
      const settled = await attempt(async () => (await unit.inside(undefined)).summary(undefined));
      const lostRace =
        (SandboxError.isInstance(error) && error.code === 'AlreadyExists') ||
        settled.unwrapOr(undefined)?.createdAt !== undefined;
      if (!lostRace) await cleanUp(`Sandbox ${id}`, () => unit.destroy());
      throw error;
    }
  }

  async function summarize(id: string, signal: Signal): Promise<SandboxSummary[]> {
    const unit = await look(id, signal);
    if (!unit) return [];
    const summary = await attempt(async () => (await unit.inside(signal)).summary(signal));
    checkAborted(signal);
    return [summary.isOk() ? (summary.value ?? { id, status: 'preparing' }) : { id, status: 'unreadable' }];
  }

  return {
    capabilities: { isolation: fleet.known.isolation ?? false },

    create: (id, settings, signal, network) =>
      attempt(() => {
        if (creating.has(id)) throw taken(id);
        creating.add(id);
        return create(id, settings, signal, network).finally(() => creating.delete(id));
      }),

    find: (id, signal) =>
      attempt(async () => {
        const unit = await locate(id, signal);
        await theirs(`start ${name} sandbox "${id}"`, () => unit.start?.(signal), signal);
        const inside = await unit.inside(signal);
        return around(fleet, unit, inside, await inside.find(signal));
      }),

    findToEnd: (id, signal) =>
      attempt(async () => {
        const unit = await locate(id, signal);
        // Once a removal is committed, the sandbox cannot be found again.
        let known: Placement | undefined;
        const inside = async (): Promise<Placement> => {
          known ??= await (await unit.inside(signal)).find(signal);
          return known;
        };
        const claimRemoval: Placement['claimRemoval'] = () =>
          attempt(inside).andThen((found) => found.claimRemoval?.() ?? errAsync(cannot(name, 'keep a record')));
        const ending = (how: Ending) => (): ReturnType<Placement[Ending]> =>
          attempt(() => end(name, id, unit, how, inside));
        return { stop: ending('stop'), destroy: ending('destroy'), claimRemoval };
      }),

    isPrepared: (id, signal) =>
      attempt(async () => {
        const inside = await (await locate(id, signal)).inside(signal);
        return (await inside.summary(signal))?.status !== 'preparing';
      }),

    list: (signal) =>
      attempt(async () => {
        const { list } = fleet;
        if (!list) throw cannot(name, 'list its sandboxes');
        const listed = await theirs(`list the ${name} sandboxes`, () => list({ signal }), signal);
        const rows = listed.map(
          async ({ id, status }): Promise<SandboxSummary[]> =>
            status || !fleet.find ? [{ id, status: status ?? 'running' }] : summarize(id, signal),
        );
        return (await Promise.all(rows)).flat().sort((a, b) => (a.id < b.id ? -1 : 1));
      }),
  };
}
