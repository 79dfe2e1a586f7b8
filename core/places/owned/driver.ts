import { errAsync } from 'neverthrow';
import { usageFromOutside } from '../../sandbox/usage.ts';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { NetworkPolicy, SandboxSummary } from '../../support/generated/types.ts';
import type { Driver, Ending, Placement, Wanted } from '../../support/seam/driver.ts';
import { around, moveIn } from './placement.ts';
import type { Fleet, Signal, Unit } from './seam.ts';
import { cannot, end, type How, isRunning } from './tenancy.ts';

type Make = (inside: Driver, wanted: Wanted) => Fallible<Placement> | undefined;

/** A machine that cannot tell its state shows that it is stopped only by not answering. */
const mayBeStopped = (unit: Unit): boolean => unit.start !== undefined && !unit.state;

/** Asks a machine that runs, and goes by the claims for any other. It starts none. */
async function sandboxesOn(unit: Unit, signal: Signal): Promise<SandboxSummary[]> {
  const { id, claims } = unit;
  const reached = isRunning(unit) ? await attempt(() => unit.inside(signal)) : undefined;
  const listed = await reached?.asyncAndThen((inside) => inside.list(signal));
  checkAborted(signal);
  if (listed?.isOk())
    return claims ? listed.value : [listed.value.find((one) => one.id === id) ?? { id, status: 'preparing' }];
  const isStopped = !reached || (reached.isErr() && mayBeStopped(unit));
  if (!claims) return [{ id, status: isStopped ? 'stopped' : 'unreadable' }];
  // It may have been stopped or deleted meanwhile.
  if (listed) await unit.refresh?.(signal);
  if (listed?.isErr() && isRunning(unit)) throw listed.error;
  if (unit.state?.() === 'gone') return [];
  const summaries: SandboxSummary[] = [];
  for (const { id } of await claims.all()) summaries.push({ id, status: 'stopped', ...(await claims.recall(id)) });
  return summaries;
}

/** Puts the life of a place's machines around the driver that keeps sandboxes on each. */
export function ownedDriver(fleet: Fleet): Driver {
  const { name, snapshots, forPruning } = fleet;

  const create = ({ id, settings, signal }: Wanted, make: Make, network?: NetworkPolicy): Fallible<Placement> =>
    attempt(async () => {
      const unit = await fleet.obtain(id, signal, network);
      const ports = settings.ports.length > 0 ? settings.ports : [...new Set(fleet.ports)];
      return moveIn(fleet, unit, settings.labels, async () => {
        checkAborted(signal);
        if (unit.state) await unit.start?.(signal);
        const made = make(await unit.inside(signal), { id, settings: { ...settings, ports }, signal });
        return unwrap(made ?? errAsync(cannot(name, 'copy sandboxes')));
      });
    });

  async function findToEnd(id: string, signal: Signal): Promise<Ending> {
    const unit = await fleet.find(id, signal);
    const claim = await unit.claims?.read(id);
    // Once a removal is committed, the sandbox cannot be found again.
    let known: Placement | undefined;
    const placement = (): Fallible<Placement> =>
      attempt(async () => (known ??= await unwrap((await unit.inside(signal)).find(id, signal))));
    const endById = async (how: How): Promise<void> => {
      if (how === 'stop' && unit.state?.() === 'stopped') return;
      // With no claim, the proof that the machine is this sandbox's is the record inside it.
      if (unit.owned && unit.claims && !claim) await unwrap(attempt(() => unit.start?.(signal)).andThen(placement));
      await end(fleet, unit, how, async () => {
        const found = await placement();
        if (found.isOk()) return unwrap(found.value[how]());
        // A restart may have wiped the sandbox, and its claim must still go.
        if (found.error.code !== 'NotFound' || !claim) throw found.error;
      });
    };
    const save: Placement['save'] = (change) => placement().andThen((found) => found.save(change));
    const claimRemoval: Placement['claimRemoval'] = () =>
      placement().andThen((found) => found.claimRemoval?.() ?? errAsync(cannot(name, 'keep a record')));
    return {
      ...(unit.state?.() === 'running' && { save }),
      ...(isRunning(unit) && { claimRemoval }),
      stop: () => attempt(() => endById('stop')),
      destroy: () => attempt(() => endById('destroy')),
    };
  }

  const inspect: Driver['inspect'] = (id, signal) =>
    attempt(async () => {
      const unit = await fleet.find(id, signal);
      const seen = isRunning(unit) && (await unit.inside(signal)).inspect?.(id, signal);
      if (seen) return unwrap(seen);
      throw new SandboxError('Unavailable', `${unit.label} is not running, and pruning starts none.`);
    });

  return {
    capabilities: snapshots ? fleet.capabilities : { ...fleet.capabilities, snapshots: false },
    hasGateway: fleet.hasGateway,
    ...(forPruning && { inspect, forPruning: () => ownedDriver(forPruning()) }),
    ...(snapshots && {
      snapshots: {
        ...snapshots,
        restore: (wanted, from) => create(wanted, (inside, it) => inside.snapshots?.restore(it, from)),
        ...(snapshots.fromTemplate && {
          fromTemplate: (wanted, ...rest) =>
            create(wanted, (inside, it) => inside.snapshots?.fromTemplate?.(it, ...rest)),
        }),
      },
    }),
    create: (id, settings, signal, network) =>
      create({ id, settings, signal }, (inside, it) => inside.create(id, it.settings, signal, network), network),
    findToEnd: (id, signal) => attempt(() => findToEnd(id, signal)),
    usage: (id, signal) =>
      attempt(async () => {
        const unit = await fleet.find(id, signal);
        if (unit.state?.() === 'stopped') return { memoryBytes: 0, cpuMs: 0 };
        const measured = await attempt(() => unit.inside(signal)).andThen((inside) =>
          usageFromOutside(inside, id, signal),
        );
        if (measured.isOk()) return measured.value;
        if (mayBeStopped(unit) && !['NotFound', 'Aborted'].includes(measured.error.code)) return {};
        throw measured.error;
      }),
    isPrepared: (id, signal) => inspect(id, signal).map(({ record }) => record.prepared),

    find: (id, signal) =>
      attempt(async () => {
        const unit = await fleet.find(id, signal);
        const claim = await unit.claims?.read(id);
        await unit.start?.(signal);
        const placement = await unwrap((await unit.inside(signal)).find(id, signal));
        return around(fleet, unit, placement, claim?.createdAt);
      }),

    list: (signal) =>
      attempt(async () => {
        const summaries: SandboxSummary[] = [];
        // Each machine that is asked takes a link, so a few at a time.
        for (const left = await fleet.list(signal); left.length > 0; ) {
          const some = left.splice(0, 8).map((one) => ('inside' in one ? sandboxesOn(one, signal) : one));
          for (const summary of (await Promise.all(some)).flat())
            summaries.push(summary.createdAt ? summary : { ...summary, ...(await fleet.notes?.recall(summary.id)) });
        }
        return summaries.sort((a, b) => (a.id < b.id ? -1 : 1));
      }),
  };
}
