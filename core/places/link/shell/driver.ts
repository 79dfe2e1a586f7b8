import { randomUUID } from 'node:crypto';
import { jailedName, recordFormat, safestSettings } from '../../../supervisor/store/record.ts';
import { destroyed } from '../../../support/errors/endings.ts';
import { attempt } from '../../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { SandboxRecord } from '../../../support/generated/types.ts';
import type { Settings } from '../../../support/seam/driver.ts';
import type { MachineDriver } from '../machine-driver.ts';
import type { RemoteOptions } from '../site.ts';
import { ShellPlacement, type Site } from './placement.ts';
import { ShellStore } from './store.ts';

/** The sandboxes of a machine that has no Node, and so no supervisor. */
export function shellDriver(
  name: string,
  { directory, root: wrapped }: RemoteOptions,
  { line, survey }: Omit<Site, 'store'>,
): MachineDriver {
  const store = new ShellStore(line, directory);
  const site = { line, survey, store };

  function newRecord(id: string, root: string | undefined, settings: Settings): SandboxRecord {
    const birth = { provider: name, nonce: randomUUID(), createdAt: new Date().toISOString() };
    return { format: recordFormat, id, ...birth, root, ...settings };
  }

  return {
    create: (id, settings, signal) =>
      attempt(async () => {
        const root = wrapped === undefined ? undefined : await store.existingRoot(wrapped, signal);
        checkAborted(signal);
        return new ShellPlacement(await store.create(newRecord(id, root, settings)), site);
      }),

    find: (id, signal) =>
      attempt(async () => {
        const { store: path, stored } = await store.find(id, signal, newRecord(id, undefined, safestSettings));
        const owner = stored?.record.provider;
        if (stored && owner === name) return new ShellPlacement(stored, site);
        if (owner === jailedName(name))
          throw new SandboxError(
            'Unavailable',
            `Sandbox "${id}" is isolated, which needs Node on its machine. Install it again.`,
          );
        const hint = owner ? `It belongs to \`${owner}\`.` : 'List them to see those that there are.';
        throw new SandboxError('NotFound', `There is no ${name} sandbox "${id}" in ${path}. ${hint}`);
      }),

    inspect: (id, signal) =>
      attempt(async () => {
        const { stored } = await store.find(id, signal);
        if (!stored) throw destroyed(id);
        return { record: stored.record, running: await store.isRunning(stored, signal) };
      }),

    clearLeftovers: (ageMs, signal) => attempt(() => store.clearLeftovers(ageMs, signal)),

    list: (signal) => attempt(() => store.list(name, signal)),
  };
}
