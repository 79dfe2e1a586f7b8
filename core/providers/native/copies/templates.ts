import { createHash, randomBytes } from 'node:crypto';
import { readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { type Fallible, unwrap } from '../../../errors/result.ts';
import type { SandboxRecord } from '../../../generated/types.ts';
import type { Placement } from '../../../sandbox/driver.ts';
import { DirectoryPlacement } from '../../directory/placement.ts';
import { removeTree } from '../../directory/remove-tree.ts';
import { createSandbox, ownFolders } from '../../directory/store.ts';
import { preparingPrefix, publish, readSnapshot, snapshotFormat } from './records.ts';
import { type Site, withStaging } from './staging.ts';

/** What a template could reach is part of it: one that saw a file must not serve a sandbox that may not. */
export function templateId(identity: string, { walls }: SandboxRecord): string {
  const reach = [walls?.readable, walls?.writable, walls?.hidden].map((paths = []) => [...paths].sort());
  const key = JSON.stringify([snapshotFormat, process.arch, identity, reach]);
  return `template-${createHash('sha256').update(key).digest('hex').slice(0, 32)}`;
}

/**
 * Prepares the template that `record.id` names, unless another caller has. That happens in a sandbox of its own,
 * at a path that is never used again, so that the paths which it bakes in lead nowhere outside a jail.
 */
export async function prepareOnce(
  site: Site,
  record: SandboxRecord,
  label: string | undefined,
  signal: AbortSignal | undefined,
  prepare: (placement: Placement) => Fallible<void>,
): Promise<void> {
  const { store, launcher } = site;
  await withStaging(site, record.id, 'exclusive', signal, async (staging) => {
    if (await readSnapshot(store, record.id)) return;
    const name = `${preparingPrefix}${randomBytes(8).toString('hex')}`;
    const sandbox = await createSandbox(store, record, { name });
    const placement = new DirectoryPlacement(sandbox, { ...launcher, copier: undefined });
    await unwrap(prepare(placement).andThen(() => placement.stop()));
    await rename(sandbox.directory, staging);
    for (const entry of await readdir(staging)) if (!ownFolders.includes(entry)) await removeTree(join(staging, entry));
    await publish(store, { id: record.id, kind: 'template', label, aliases: [name] });
  });
}
