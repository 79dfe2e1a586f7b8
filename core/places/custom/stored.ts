import { unwrap } from '../../support/errors/result.ts';
import { remoteDriver } from '../link/driver.ts';
import { Line } from '../link/line.ts';
import type { Dial } from '../link/remote.ts';
import { RemoteStore } from '../link/store.ts';
import type { Inside } from './seam.ts';

/** A sandbox whose record is on its machine, as on any other remote one. */
export function storedInside(name: string, id: string, dial: Dial, root: string | undefined): Inside {
  const driver = remoteDriver({ name, dial }, { root, loginShell: false });
  return {
    create: (settings, signal) => unwrap(driver.create(id, settings, signal)),
    find: (signal) => unwrap(driver.find(id, signal)),
    summary: async (signal) => (await unwrap(driver.list(signal))).find((one) => one.id === id),
    tenant: async ({ settings }) => {
      const { stored } = await new RemoteStore(new Line(dial), undefined).find(id);
      if (stored === undefined) return 'none';
      return 'nonce' in settings && stored.record.nonce === settings.nonce ? 'same' : 'later';
    },
  };
}
