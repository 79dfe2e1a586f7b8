import { attempt, type Fallible } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Driver } from '../../support/seam/driver.ts';
import { jailOptionsOf } from './jail-options.ts';
import type { MachineDriver } from './machine-driver.ts';
import { onSite, type RemoteKind, type RemoteOptions, type Site } from './site.ts';
import { supervisedDriver, supervisedSnapshots } from './supervised/driver.ts';

/** Keeps sandboxes as directories on another machine. Each call has a link of its own, which its placement keeps. */
export function remoteDriver(kind: RemoteKind, options: RemoteOptions = {}): Driver {
  const { name } = kind;
  const { root, isolate } = options;
  const [idle] = Object.entries(jailOptionsOf(options)).find(([, value]) => !isolate && value !== undefined) ?? [];
  if (idle) {
    const message = `\`${idle}\` is an option of a jail, so \`${name}\` takes it only with \`isolate: true\`.`;
    throw new SandboxError('InvalidInput', message, { details: { field: idle } });
  }

  /** A login that cannot be surveyed runs no command, but the shell can still list and remove its sandboxes. */
  async function driverOn(site: Site, signal: AbortSignal | undefined): Promise<MachineDriver> {
    const node = (await site.survey).unwrapOr(undefined)?.node;
    checkAborted(signal);
    if (isolate || node !== undefined) return supervisedDriver(site);
    return (await import('./shell/driver.ts')).shellDriver(name, options, site);
  }

  const reach = <T>(signal: AbortSignal | undefined, work: (site: Site) => Fallible<T>): Fallible<T> =>
    onSite(kind, { ...options, signal }, work);

  const there = <T>(signal: AbortSignal | undefined, work: (driver: MachineDriver) => Fallible<T>): Fallible<T> =>
    reach(signal, (site) => attempt(() => driverOn(site, signal)).andThen(work));

  return {
    capabilities: {},
    create: (id, settings, signal) => there(signal, (driver) => driver.create(id, settings, signal)),
    find: (id, signal) => there(signal, (driver) => driver.find(id, signal)),
    inspect: (id, signal) => there(signal, (driver) => driver.inspect(id, signal)),
    clearLeftovers: (ageMs, signal) => there(signal, (driver) => driver.clearLeftovers(ageMs, signal)),
    list: (signal) => there(signal, (driver) => driver.list(signal)),
    ...(isolate && { hasGateway: true, snapshots: supervisedSnapshots(reach, root === undefined) }),
  };
}
