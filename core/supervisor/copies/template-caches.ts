import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { stackOf } from '../layers/claims.ts';
import { copyPaths } from './copy-files.ts';
import { withLock } from './locks.ts';
import { listSnapshots, readSnapshot, snapshotDirectory } from './records.ts';

/** Caches only grow, and each hand-over adds an alias. After so many, a template starts with none. */
const generations = 16;

/**
 * Copies directories of HOME from the last used template whose id starts with `family` into the HOME `to`.
 * Gives that template's aliases, since a cache may hold links to where it was.
 */
export async function inheritCaches(
  store: string,
  family: string,
  paths: readonly string[],
  to: string,
  signal: AbortSignal | undefined,
): Promise<readonly string[]> {
  const latest = (await listSnapshots(store)).findLast(({ id, kind }) => kind === 'template' && id.startsWith(family));
  if (!latest) return [];
  const aliases = await withLock(store, latest.id, 'shared', signal, async () => {
    const record = await readSnapshot(store, latest.id);
    if (!record || record.aliases.length >= generations) return [];
    const directory = snapshotDirectory(store, latest.id);
    let found = false;
    // A template starts with no layer, so each of its directories is wholly in one of these.
    for (const part of [join(directory, 'home'), ...(await stackOf(store, directory, 'home'))]) {
      const home = await realpath(part);
      const present: string[] = [];
      for (const path of paths) {
        const real = await realpath(join(home, path)).catch(() => undefined);
        if (real === join(home, path) && real.startsWith(`${home}/`)) present.push(real.slice(home.length + 1));
      }
      if (present.length > 0) await copyPaths(home, present, to, signal);
      found ||= present.length > 0;
    }
    return found ? record.aliases : [];
  });
  return aliases ?? [];
}
