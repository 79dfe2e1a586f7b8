import { errAsync } from 'neverthrow';
import { attempt, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type {
  KnownCapabilities,
  NetworkPolicy,
  ProviderDefinition,
  SandboxSummary,
} from '../../support/generated/types.ts';
import type { Driver } from '../../support/seam/driver.ts';
import { claimsOn } from '../owned/claims.ts';
import { ownedDriver } from '../owned/driver.ts';
import type { Signal, Unit } from '../owned/seam.ts';
import { cannot } from '../owned/tenancy.ts';
import { type Held, heldDriver, type Reached } from './held.ts';
import { completeConnection, type NetworkControls } from './network.ts';
import { theirs } from './theirs.ts';

export interface Supplied extends Pick<Unit, 'start' | 'stop' | 'destroy'> {
  readonly network: NetworkControls;
}

/** Somebody else's machines, one for each sandbox: those of a definition, or of another framework's provider. */
export interface Supplier<Machine extends Supplied> extends Pick<ProviderDefinition, 'name' | 'list'> {
  readonly known: KnownCapabilities;
  /** Leaves nothing when it fails. */
  create(id: string, signal: Signal, network: NetworkPolicy | undefined): Promise<Machine>;
  readonly find: ((id: string, signal: Signal) => Promise<Machine | undefined>) | undefined;
  /** Whether a machine has the id, where `find` cannot tell for sure. A handle then trusts the one that it was given. */
  readonly has?: ((id: string, signal: Signal) => Promise<unknown>) | undefined;
  /** What to add when an id is unknown. */
  readonly notFoundHint?: string;
}

/** `reach` gives the driver of a machine that keeps a record, or else a way into it. */
export function suppliedDriver<Machine extends Supplied>(
  supplier: Supplier<Machine>,
  reach: (machine: Machine, signal: Signal) => Promise<Driver | Reached>,
): Driver {
  const { name, find, has, list, known } = supplier;
  const held = new Map<string, Held>();
  const notes = list && claimsOn('machines', name, name);
  const creating = new Set<string>();
  const call = <T>(verb: string, id: string, work: () => T | PromiseLike<T>, signal?: Signal): Promise<T> =>
    theirs(`${verb} ${name} sandbox "${id}"`, work, signal);

  function unitOf(id: string, machine: Machine): Unit {
    const { start, stop } = machine;
    let reached: Driver | Reached | undefined;
    return {
      ...{ id, label: `Sandbox ${id}`, owned: true, created: true },
      namesake: find && !has ? () => look(id, undefined) : undefined,
      inside: async (signal) => {
        reached ??= await reach(machine, signal);
        return 'open' in reached ? heldDriver(name, held, id, reached) : reached;
      },
      complete: (connection, placement) => completeConnection(supplier, machine.network, placement, connection),
      start: start && ((signal) => call('start', id, () => start(signal), signal)),
      stop: stop && (() => call('stop', id, stop)),
      destroy: async () => {
        await call('destroy', id, () => machine.destroy());
        await attempt(() => notes?.remove(id));
      },
    };
  }

  async function look(id: string, signal: Signal): Promise<Unit | undefined> {
    const machine = await call('find', id, () => find?.(id, signal), signal);
    return machine && unitOf(id, machine);
  }

  const missing = (id: string): SandboxError =>
    new SandboxError('NotFound', `There is no ${name} sandbox "${id}". ${supplier.notFoundHint ?? ''}`.trim());
  const taken = (id: string): SandboxError =>
    new SandboxError('AlreadyExists', `The ${name} sandbox "${id}" already exists. Resume it, or choose another id.`);

  const driver = ownedDriver({
    name,
    notes,
    capabilities: { isolation: known.isolation ?? false },
    obtain: async (id, signal, network) => {
      if (find ? await call('find', id, () => (has ?? find)(id, signal), signal) : held.has(id)) throw taken(id);
      held.delete(id);
      return unitOf(id, await call('create', id, () => supplier.create(id, signal, network), signal));
    },
    find: async (id, signal) => {
      if (!find) throw cannot(name, 'find a sandbox again. Keep the handle that `create` gave');
      const unit = await look(id, signal);
      if (unit) return unit;
      throw missing(id);
    },
    list: async (signal) => {
      if (!list) throw cannot(name, 'list its sandboxes');
      const listed = await theirs(`list the ${name} sandboxes`, () => list({ signal }), signal);
      const rows = listed.map(async ({ id, status }): Promise<SandboxSummary | Unit | undefined> => {
        if (status === 'stopped' || !find) return { id, status: status ?? 'running' };
        // On a machine that runs, the sandbox may still be preparing, or be stopped.
        const unit = await look(id, signal);
        return unit && status ? { ...unit, state: () => status } : unit;
      });
      return (await Promise.all(rows)).filter((row) => row !== undefined);
    },
  });

  return {
    ...driver,
    machineComesFirst: true,
    // A machine with no record would pass for a finished sandbox.
    find: (id, signal) => (creating.has(id) ? errAsync(missing(id)) : driver.find(id, signal)),
    create: (id, ...input) =>
      attempt(() => {
        if (creating.has(id)) throw taken(id);
        creating.add(id);
        return unwrap(driver.create(id, ...input)).finally(() => creating.delete(id));
      }),
  };
}
