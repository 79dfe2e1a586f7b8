import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { attempt } from '../../support/errors/result.ts';
import type { Snapshot } from '../../support/generated/types.ts';
import type { Copier } from '../../support/seam/driver.ts';
import { copyStored } from '../layers/copy.ts';
import { freeze } from '../layers/freeze.ts';
import type { DirectoryPlacement, HostLauncher } from '../store/placement.ts';
import { requireRecord, type StoredSandbox } from '../store/store.ts';
import { aliasesOfCopy } from './aliases.ts';
import { whilePaused } from './pause.ts';
import { publish } from './records.ts';
import { createCopy, withStaging } from './staging.ts';

export function copierOf(sandbox: StoredSandbox, launcher: HostLauncher): Copier<DirectoryPlacement> {
  const site = { store: dirname(sandbox.directory), launcher };
  const source = sandbox.record.id;
  const { storage } = sandbox.record;
  const aliases = aliasesOfCopy(sandbox);

  async function copyTo(staging: string, signal: AbortSignal | undefined): Promise<void> {
    try {
      await whilePaused(sandbox, signal, async (pause) => {
        if (storage) await freeze(sandbox, pause);
        await copyStored({ directory: sandbox.directory, storage }, { directory: staging, storage }, signal);
      });
    } finally {
      // Otherwise the files may be a namesake's, or only some.
      await requireRecord(sandbox);
    }
  }

  return {
    snapshot: ({ label, signal } = {}) =>
      attempt(async () => {
        const id = randomUUID();
        const taken = Promise.withResolvers<Snapshot>();
        await withStaging(site, id, 'exclusive', signal, async (staging) => {
          await mkdir(staging, { mode: 0o700 });
          await copyTo(staging, signal);
          taken.resolve(await publish(site.store, { id, kind: 'snapshot', label, source, aliases, storage }));
        });
        return taken.promise;
      }, `take a snapshot of sandbox "${source}"`),

    fork: (id, added, signal) =>
      attempt(async () => {
        const current = await requireRecord(sandbox);
        const envNames = [...new Set([...current.envNames, ...added])];
        const birth = { id, nonce: randomUUID(), createdAt: new Date().toISOString() };
        const record = {
          ...current,
          ...birth,
          aliases,
          envNames,
          prepared: true,
          kept: undefined,
          activity: undefined,
        };
        return createCopy(site, record, signal, (staging) => copyTo(staging, signal));
      }, `fork sandbox "${source}"`),
  };
}
