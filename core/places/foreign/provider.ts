import { providerHandle } from '../../sandbox/provider.ts';
import { errnoOf } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { KnownCapabilities, NetworkPolicy, Provider } from '../../support/generated/types.ts';
import type { Driver } from '../../support/seam/driver.ts';
import type { Signal, Unit } from '../custom/seam.ts';
import type { Access } from './contact.ts';

export type { Access } from './contact.ts';

export interface ForeignMachine extends Omit<Unit, 'inside'> {
  readonly access: Access;
}

/** Another framework's provider. */
export interface Foreign {
  readonly name: string;
  readonly known: KnownCapabilities;
  create(id: string, signal: Signal, network: NetworkPolicy | undefined): Promise<ForeignMachine>;
  readonly find: ((id: string, signal: Signal) => Promise<ForeignMachine | undefined>) | undefined;
  readonly notFoundHint?: string;
}

const networkFault = /^(ECONN|ETIMEDOUT|EAI_|ENOTFOUND|ENET|EHOST|UND_ERR_)/;

/**
 * The frameworks have no one way to say that a sandbox does not exist, so a failure means that unless it names
 * another cause. Their `create` may open a sandbox that exists, which a failed set-up would then destroy.
 */
function asAbsence(error: unknown): undefined {
  const hasCause = SandboxError.isInstance(error)
    ? error.code !== 'NotFound' && error.code !== 'Unsupported'
    : [error, error instanceof Error && error.cause].some((one) => networkFault.test(errnoOf(one) ?? ''));
  if (hasCause) throw error;
}

async function foreignDriver(foreign: Foreign): Promise<Driver> {
  const [{ fleetDriver }, { HeldSandboxes }, { contact }] = await Promise.all([
    import('../custom/driver.ts'),
    import('../custom/held.ts'),
    import('./contact.ts'),
  ]);
  const { name, create, find } = foreign;
  const held = new HeldSandboxes(name);
  const unitOf = (id: string, machine: ForeignMachine): Unit => ({
    ...machine,
    inside: async (signal) => {
      const { root, open } = await contact(name, machine.access, signal);
      return held.inside(id, root, open);
    },
  });
  return fleetDriver({
    ...foreign,
    create: async (id, signal, network) => unitOf(id, await create(id, signal, network)),
    find: find && ((id, signal) => find(id, signal).then((machine) => machine && unitOf(id, machine))),
    has: async (id, signal) => (find ? (await find(id, signal).catch(asAbsence)) !== undefined : held.has(id)),
  });
}

/** The shell machine drives its sandboxes, and no record is stored on them. */
export function foreignProvider(foreign: Foreign): Provider {
  let driver: Promise<Driver> | undefined;
  const load = (): Promise<Driver> => {
    driver ??= foreignDriver(foreign);
    return driver;
  };
  const lacking = { detach: false, watch: false, openFiles: false, terminals: false, reverseTunnels: false };
  return providerHandle(foreign.name, () => undefined, {}, load, { ...lacking, snapshots: false, ...foreign.known });
}
