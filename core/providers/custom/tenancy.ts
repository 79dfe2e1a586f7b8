import { attempt, unwrap } from '../../errors/result.ts';
import { SandboxError } from '../../errors/sandbox-error.ts';
import type { Connection, Placement } from '../../sandbox/driver.ts';
import { withNetwork } from './network.ts';
import type { Fleet, Inside, Unit } from './seam.ts';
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

  /** Another handle may have destroyed it, and the id may be a new sandbox's by now. */
  async function isGone(): Promise<boolean> {
    if (state === 'destroyed') return true;
    if (find && !fleet.has && !(await theirs(`find ${name} sandbox "${id}"`, () => find(id, undefined)))) return true;
    return inside.replaced(placement).catch(() => false);
  }

  const ending = (how: Ending) => (): ReturnType<Placement[Ending]> =>
    attempt(async () => {
      if (await isGone()) return;
      await end(name, id, unit, how, async () => placement);
      state = how === 'stop' ? 'stopped' : 'destroyed';
    });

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
  };
}
