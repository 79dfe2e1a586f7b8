import type { Call } from '../call.ts';
import { privateDirectories } from '../paths.ts';
import { runOnPaths } from './helper.ts';
import { type Entry, parseListing } from './listing.ts';
import type { Scope } from './scope.ts';
import script from './tracked.sh.ts';

/** The files of a directory that git tracks although a .gitignore matches them. Without a repository there are none. */
export async function trackedButIgnored(call: Call, { path, wants }: Scope): Promise<Entry[]> {
  const { stdout } = await runOnPaths(call, script, [], [path || '.']);
  const isPrivate = (file: string): boolean =>
    file
      .slice(path.length)
      .split('/')
      .some((name) => privateDirectories.includes(name));
  // A file with a conflict comes once for each side, and any may come twice beside submodules.
  const entries = new Map(parseListing(stdout).map((entry) => [entry.path, entry]));
  return [...entries.values()].filter((entry) => wants(entry.path) && !isPrivate(entry.path));
}
