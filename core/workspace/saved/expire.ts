import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { limits } from '../../../spec/limits.ts';
import { describe, type Entry, entriesAmong, forgetEntry, savedDirectory, storedNames } from './entries.ts';

/** No save takes this long. Its sandbox is removed only afterwards, so what a crash left is no only copy. */
const abandonedMs = 24 * 60 * 60_000;

async function expireEntry(entry: Entry): Promise<void> {
  const { expiresAt } = await describe(entry);
  if (expiresAt !== undefined && Date.parse(expiresAt) <= Date.now()) await forgetEntry(entry);
}

async function clearLeftover(path: string): Promise<void> {
  if (Date.now() - (await stat(path)).ctimeMs > abandonedMs) await rm(path, { recursive: true, force: true });
}

/** Removes the work that was read long enough ago. Another caller may be doing the same, so nothing here fails. */
export async function expire(): Promise<void> {
  const names = await storedNames().catch(() => []);
  const old = entriesAmong(names).filter(({ savedAt }) => savedAt + limits.savedPatchMs <= Date.now());
  for (const entry of old) await expireEntry(entry).catch(() => {});
  for (const name of names.filter((one) => /^\.[0-9a-f]{12}$/.test(one)))
    await clearLeftover(join(savedDirectory(), name)).catch(() => {});
}
