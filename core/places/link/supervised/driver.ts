import { randomUUID } from 'node:crypto';
import { attempt, type Fallible } from '../../../support/errors/result.ts';
import type { Located, Supervisor, TemplateStep } from '../../../support/generated/types.ts';
import type { Placement, SnapshotStore } from '../../../support/seam/driver.ts';
import type { MachineDriver } from '../machine-driver.ts';
import { type Site, SupervisedPlacement } from './placement.ts';

/** The sandboxes of a machine that has Node, through its supervisor. */
export function supervisedDriver(site: Site): MachineDriver {
  const { far } = site;
  const place = (sandbox: Located): Placement => new SupervisedPlacement(sandbox, site);
  return {
    // It cannot be aborted once it is sent, since only its answer tells what there is to remove.
    create(id, settings, signal) {
      const nonce = randomUUID();
      return far.repeat((supervisor) => supervisor.create({ id, settings, nonce }), signal).map(place);
    },
    find: (id, signal) => far.repeat((supervisor) => supervisor.find({ id, signal }), signal).map(place),
    inspect: (id, signal) => far.repeat((supervisor) => supervisor.inspect({ id, signal }), signal),
    list: (signal) => far.repeat((supervisor) => supervisor.list({ signal }), signal).map((all) => [...all]),
    clearLeftovers: (ageMs, signal) =>
      far.repeat((supervisor) => supervisor.clearLeftovers({ ageMs, signal }), signal).map((all) => [...all]),
  };
}

/** Prepares for as long as the supervisor asks, which holds the template's lock meanwhile. */
async function followSteps(
  site: Site,
  supervisor: Supervisor,
  first: TemplateStep,
  prepare: (placement: Placement) => Fallible<void>,
  signal: AbortSignal | undefined,
): Promise<Located> {
  let step = first;
  while (step.toPrepare) {
    const prepared = await prepare(new SupervisedPlacement(step.sandbox, site, { copied: false }));
    const next = await supervisor.finishTemplate(prepared.isOk() ? { succeeded: true, signal } : { succeeded: false });
    if (prepared.isErr()) throw prepared.error;
    // The abort came too early to be sent, and the supervisor still waits.
    if (next.isErr() && next.error.code === 'Aborted') await supervisor.finishTemplate({ succeeded: false });
    if (next.isErr()) throw next.error;
    step = next.value;
  }
  return step.sandbox;
}

/** Each call gets a site of its own from `onSite`. */
export function supervisedSnapshots(
  onSite: <T>(signal: AbortSignal | undefined, work: (site: Site) => Fallible<T>) => Fallible<T>,
  storesTemplates: boolean,
): SnapshotStore {
  const call = <T>(
    signal: AbortSignal | undefined,
    work: (supervisor: Supervisor, site: Site) => Fallible<T>,
  ): Fallible<T> => onSite(signal, (site) => site.far.use(({ supervisor }) => work(supervisor, site), signal));

  const fromTemplate: SnapshotStore['fromTemplate'] = (wanted, template, prepare) =>
    call(wanted.signal, (supervisor, site) =>
      supervisor
        .startTemplate({ ...wanted, template })
        .andThen((first) => attempt(() => followSteps(site, supervisor, first, prepare, wanted.signal)))
        .map((sandbox) => new SupervisedPlacement(sandbox, site)),
    );

  return {
    ...(storesTemplates && { fromTemplate }),
    restore: (wanted, snapshot) =>
      call(wanted.signal, (supervisor, site) =>
        supervisor.restore({ ...wanted, snapshot }).map((sandbox) => new SupervisedPlacement(sandbox, site)),
      ),
    listSnapshots: (input) => call(input?.signal, (supervisor) => supervisor.listSnapshots(input)),
    removeSnapshot: (input) => call(input.signal, (supervisor) => supervisor.removeSnapshot(input)),
    pruneSnapshots: (input) => call(input.signal, (supervisor) => supervisor.pruneSnapshots(input)),
  };
}
