import { createHash, randomBytes } from 'node:crypto';
import { readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { type Fallible, unwrap } from '../../support/errors/result.ts';
import type { SandboxRecord, SharedTemplate } from '../../support/generated/types.ts';
import { freeze } from '../layers/freeze.ts';
import { DirectoryPlacement } from '../store/placement.ts';
import { writeRecord } from '../store/record.ts';
import { removeTree } from '../store/remove-tree.ts';
import { createSandbox, ownFolders } from '../store/store.ts';
import { preparingPrefix, publish, readSnapshot } from './records.ts';
import { type Site, withStaging } from './staging.ts';
import { inheritCaches } from './template-caches.ts';

/** What a template could reach is part of it: one that saw a file, a server or a value must not serve one that may not. */
function hashWithin(text: string, { given }: SharedTemplate, { walls, format }: SandboxRecord): string {
  const reach = [walls?.readable, walls?.writable, walls?.hidden].map((paths = []) => [...paths].sort());
  return createHash('sha256')
    .update(JSON.stringify([format, process.arch, process.versions.modules, text, reach, given]))
    .digest('hex');
}

/** How the ids of the templates that hand their caches on to each other start. */
const familyOf = (template: SharedTemplate, record: SandboxRecord): string =>
  template.caches ? `template-${hashWithin(template.caches.key, template, record).slice(0, 20)}-` : 'template-';

export const templateId = (template: SharedTemplate, record: SandboxRecord): string =>
  familyOf(template, record) + hashWithin(template.identity, template, record).slice(0, 32);

/**
 * Prepares the template that `record.id` names, unless another caller has. That happens in a sandbox of its own,
 * at a path that is never used again, so that the paths which it bakes in lead nowhere outside a jail.
 */
export async function prepareOnce(
  site: Site,
  record: SandboxRecord,
  template: SharedTemplate,
  signal: AbortSignal | undefined,
  prepare: (placement: DirectoryPlacement) => Fallible<void>,
): Promise<void> {
  const { store, launcher } = site;
  await withStaging(site, record.id, 'exclusive', signal, async (staging) => {
    if (await readSnapshot(store, record.id)) return;
    const name = `${preparingPrefix}${randomBytes(8).toString('hex')}`;
    const sandbox = await createSandbox(store, record, { name });
    const family = familyOf(template, record);
    const aliases = template.caches
      ? await inheritCaches(store, family, template.caches.paths, sandbox.home, signal)
      : [];
    const warm = { ...sandbox, record: { ...record, aliases } };
    if (aliases.length > 0) await writeRecord(sandbox.directory, warm.record);
    const placement = new DirectoryPlacement(warm, { ...launcher, copier: undefined });
    await unwrap(prepare(placement).andThen(() => placement.stop()));
    const { storage } = record;
    if (storage) await freeze(warm);
    await rename(sandbox.directory, staging);
    const kept = [...ownFolders, 'layers'];
    for (const entry of await readdir(staging)) if (!kept.includes(entry)) await removeTree(join(staging, entry));
    await publish(store, {
      id: record.id,
      kind: 'template',
      label: template.name,
      aliases: [...aliases, name],
      storage,
    });
  });
}
