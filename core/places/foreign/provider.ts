import { providerHandle } from '../../sandbox/provider.ts';
import { errnoOf } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Provider } from '../../support/generated/types.ts';
import type { Driver } from '../../support/seam/driver.ts';
import type { Supplied, Supplier } from '../custom/driver.ts';
import type { Reached } from '../custom/held.ts';
import type { Access } from './contact.ts';

export type { Access } from './contact.ts';

export interface ForeignMachine extends Supplied, Pick<Reached, 'unfindable'> {
  readonly access: Access;
}

/** Another framework's provider. */
type Foreign = Omit<Supplier<ForeignMachine>, 'has' | 'list'>;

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
  const [{ suppliedDriver }, { contact }] = await Promise.all([import('../custom/driver.ts'), import('./contact.ts')]);
  const { name, find } = foreign;
  const driver = suppliedDriver(
    { ...foreign, has: find && ((id, signal) => find(id, signal).catch(asAbsence)) },
    async ({ access, unfindable }, signal) => ({ ...(await contact(name, access, signal)), unfindable }),
  );
  return { ...driver, rivals: 'may come early' };
}

/** The shell machine drives its sandboxes, and no record is stored on them. */
export function foreignProvider(foreign: Foreign): Provider {
  let driver: Promise<Driver> | undefined;
  const load = (): Promise<Driver> => (driver ??= foreignDriver(foreign));
  const lacking = { detach: false, watch: false, openFiles: false, terminals: false, reverseTunnels: false };
  return providerHandle(foreign.name, () => undefined, {}, load, { ...lacking, snapshots: false, ...foreign.known });
}
