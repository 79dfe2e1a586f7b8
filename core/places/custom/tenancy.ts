import { attempt, unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Connection, Placement } from '../../support/seam/driver.ts';
import { withNetwork } from './network.ts';
import type { Fleet, Inside, Tenant, Unit } from './seam.ts';
import { cannot, theirs } from './theirs.ts';

export type Ending = 'stop' | 'destroy';

/** Ends the sandbox, then its machine. A machine that is stopped or broken must still go. */
export async function end(
  name: string,
  id: string,
  unit: Unit,
  how: Ending,
  inside: () => Promise<Placement>,
): Promise<void> {
  const own = unit[how];
  if (own === false) throw cannot(name, 'stop a sandbox. Destroy it, or close the handle and leave it running');
  const ended = await attempt(async () => unwrap((await inside())[how]()));
  if (own) await theirs(`${how} ${name} sandbox "${id}"`, own);
  else if (ended.isErr()) throw ended.error;
}

async function complete(fleet: Fleet, unit: Unit, placement: Placement, connection: Connection): Promise<Connection> {
  try {
    if (fleet.known.ports && !connection.capabilities.ports) {
      const message = `The ${fleet.name} provider declares \`ports\`, but its machine has no \`connect\` and cannot run the host.`;
      throw new SandboxError('InvalidInput', message);
    }
    return await withNetwork(fleet, unit.network, placement, connection);
  } catch (error) {
    connection.close(new SandboxError('Closed', 'The sandbox could not be opened.'));
    throw error;
  }
}

/** The sandbox on a machine, with the machine's life around it. */
export function around(fleet: Fleet, unit: Unit, inside: Inside, placement: Placement): Placement {
  const { id, root } = placement;
  const { name, find } = fleet;
  let state: 'running' | 'stopped' | 'destroyed' = 'running';

  /** This handle has taken the record away itself, by a removal or by a destroy that then failed. */
  let ousted = false;

  /** A machine that is stopped cannot be read, so it is started for the look, and stopped again if it is not ours. */
  async function tenantOf(current: Unit): Promise<Tenant | undefined> {
    const look = async (): Promise<Tenant | undefined> =>
      (await attempt(async () => (await current.inside(undefined)).tenant(placement))).unwrapOr(undefined);
    const seen = (await inside.tenant(placement).catch(() => undefined)) ?? (await look());
    if (seen !== undefined || !current.start) return seen;
    await theirs(`start ${name} sandbox "${id}"`, () => current.start?.(undefined));
    const tenant = await look();
    if (tenant !== 'same' && current.stop) await theirs(`stop ${name} sandbox "${id}"`, current.stop);
    return tenant;
  }

  /** Another handle may have destroyed it, and the id may be a new sandbox's by now. */
  async function isGone(how: Ending, justMade: boolean): Promise<boolean> {
    if (state === 'destroyed' || (state === 'stopped' && how === 'stop')) return true;
    // Where no machine is found by its id, the one that this handle holds is the one that it was given.
    if (!find || fleet.has || justMade) return (await inside.tenant(placement).catch(() => undefined)) === 'later';
    const current = await theirs(`find ${name} sandbox "${id}"`, () => find(id, undefined));
    const tenant = current ? await tenantOf(current) : 'later';
    if (tenant === 'same' || tenant === 'later') return tenant === 'later';
    if (ousted) return false;
    const message = `The ${name} machine "${id}" cannot be shown to be this sandbox’s any more. To ${how} whichever has that id, call the provider’s \`${how}\`.`;
    throw new SandboxError('Unavailable', message);
  }

  const ending =
    (how: Ending, justMade = false) =>
    (): ReturnType<Placement[Ending]> =>
      attempt(async () => {
        if (await isGone(how, justMade)) return;
        ousted ||= how === 'destroy';
        await end(name, id, unit, how, async () => placement);
        state = how === 'stop' ? 'stopped' : 'destroyed';
      });

  const claim = placement.claimRemoval?.bind(placement);
  const oust = (won: boolean): void => {
    ousted ||= won;
  };

  return {
    id,
    root,
    get settings() {
      return placement.settings;
    },
    save: (change) => placement.save(change),
    connect: (env, signal) =>
      attempt(async () => {
        if (state === 'stopped') await theirs(`start ${name} sandbox "${id}"`, () => unit.start?.(signal), signal);
        if (state === 'stopped') state = 'running';
        return complete(fleet, unit, placement, await unwrap(placement.connect(env, signal)));
      }),
    stop: ending('stop'),
    destroy: ending('destroy'),
    discard: ending('destroy', true),
    noteUse: placement.noteUse?.bind(placement),
    claimRemoval: claim && (() => claim().map((held) => ({ ...held, commit: () => held.commit().andTee(oust) }))),
  };
}
