import { mkdirSync, realpathSync } from 'node:fs';
import { trustDirectory } from '../../support/caller/directories.ts';
import { toSandboxError } from '../../support/errors/convert.ts';
import type { NativeOptions } from '../../support/generated/types.ts';
import { isWithin } from '../../support/paths.ts';
import { type Entry, entriesOf, lastOf, refusal } from './entries.ts';
import { readPath, readStorage } from './values.ts';

export type WallOptions = Pick<NativeOptions, 'readable' | 'writable' | 'hidden' | 'storage' | 'cgroup'>;

function wallsBy(entries: readonly Entry[], read: (entry: Entry) => string): WallOptions {
  const [readable, writable] = (['readable', 'writable'] as const).map((key) =>
    lastOf(entries, key) ? entriesOf(entries, key).map(read) : undefined,
  );
  const storage = lastOf(entries, 'storage');
  return { readable, writable, ...(storage && { storage: readStorage(storage) }) };
}

function existingPath(entry: Entry): string {
  const path = readPath(entry);
  try {
    realpathSync(path);
    return path;
  } catch (error) {
    throw refusal(entry, `is not usable. ${toSandboxError(error, `use ${path}`).message}`);
  }
}

/** For a jail on this machine. */
export function wallsHere(entries: readonly Entry[]): WallOptions {
  const walls = wallsBy(entries, existingPath);
  if (!walls.writable) return walls;
  // A sandbox that could write there could trust its own project file.
  mkdirSync(trustDirectory(), { recursive: true, mode: 0o700 });
  const trust = realpathSync(trustDirectory());
  const isExposed = walls.writable.some((path) => isWithin(trust, realpathSync(path)));
  return { ...walls, hidden: isExposed ? [trust] : undefined };
}

/** For a jail on another machine, whose paths these are. */
export const wallsThere = (entries: readonly Entry[]): WallOptions =>
  wallsBy(entries, (entry) => {
    if (/^(\/|~(\/|$))/.test(entry.text)) return entry.text;
    throw refusal(entry, `names a path on the other machine, so it must start with / or ~/, but got "${entry.text}".`);
  });
