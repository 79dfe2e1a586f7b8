import { readFile, rename, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { flush, flushFileSystem, makeDirectoryDurably } from '../../support/caller/durable.ts';
import { ignoring, messageOf } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { snapshotRecord } from '../../support/generated/checks.ts';
import type { Snapshot, SnapshotRecord } from '../../support/generated/types.ts';
import { checked } from '../../support/validation/explain.ts';
import { layeredFormat } from '../store/record.ts';
import { directoryNames, stagingDirectory } from '../store/store.ts';

/*
 * <store>/
 *   .snapshots/<id>/      snapshot.json, workspace/, home/ and tmp/; it comes and goes by one rename
 *   .snapshots/<id>/bytes a template's size, measured again if it is missing
 *   .layers/              what layered sandboxes and snapshots share; see layers/claims.ts
 *   .new-<name>/          a snapshot or a copy on its way in or out, under the lock of that name
 *   .template-<random>/   the sandbox in which a template is prepared, under the lock that its id names
 *   .locks/<name>         a snapshot's is shared while it is copied, and exclusive while it is made or removed
 */
const snapshotFormat = 1;
export const preparingPrefix = '.template-';

const snapshotsDirectory = (store: string): string => join(store, '.snapshots');
export const snapshotDirectory = (store: string, id: string): string => join(snapshotsDirectory(store), id);
const recordPath = (directory: string): string => join(directory, 'snapshot.json');

/** Gives `undefined` where there is no such snapshot. */
export async function readSnapshot(store: string, id: string): Promise<SnapshotRecord | undefined> {
  const directory = snapshotDirectory(store, id);
  if (!(await stat(directory).catch(ignoring('ENOENT')))) return undefined;
  try {
    return checked(snapshotRecord, JSON.parse(await readFile(recordPath(directory), 'utf8')), 'its content');
  } catch (cause) {
    if (!(await stat(directory).catch(ignoring('ENOENT')))) return undefined;
    const message = `${recordPath(directory)} is damaged, or from a newer Sandbay (${messageOf(cause)}). Upgrade, or run \`sandbay rm --snapshots ${id}\`.`;
    throw new SandboxError('Failed', message, { cause });
  }
}

export async function describeSnapshot(store: string, id: string): Promise<Snapshot | undefined> {
  try {
    const record = await readSnapshot(store, id);
    const stats = await stat(recordPath(snapshotDirectory(store, id))).catch(ignoring('ENOENT'));
    if (!record || !stats) return undefined;
    const { format: _format, aliases: _aliases, storage: _storage, container: _container, ...told } = record;
    return { ...told, id, usedAt: stats.mtime.toISOString() };
  } catch {
    return { id, kind: 'unreadable' };
  }
}

/** The one that was used longest ago comes first. */
export async function listSnapshots(store: string): Promise<Snapshot[]> {
  const ids = await directoryNames(snapshotsDirectory(store));
  const all = await Promise.all(ids.map((id) => describeSnapshot(store, id)));
  return all
    .filter((found) => found !== undefined)
    .sort((one, other) => (one.usedAt ?? '').localeCompare(other.usedAt ?? ''));
}

export function markUsed(store: string, id: string): Promise<void> {
  const now = new Date();
  return utimes(recordPath(snapshotDirectory(store, id)), now, now);
}

/** Turns the files that are staged under its id into a snapshot. */
export async function publish(store: string, facts: Omit<SnapshotRecord, 'format' | 'createdAt'>): Promise<Snapshot> {
  const createdAt = new Date().toISOString();
  const record: SnapshotRecord = { format: snapshotFormat, ...facts, ...(facts.storage && layeredFormat), createdAt };
  const staging = stagingDirectory(store, record.id);
  await writeFile(recordPath(staging), `${JSON.stringify(record, null, 2)}\n`, { mode: 0o600 });
  await makeDirectoryDurably(snapshotsDirectory(store));
  await flushFileSystem(staging);
  await rename(staging, snapshotDirectory(store, record.id));
  await flush(snapshotsDirectory(store));
  const { aliases: _aliases, storage: _storage, container: _container, ...told } = facts;
  return { ...told, createdAt, usedAt: createdAt };
}
