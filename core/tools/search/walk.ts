import { limits } from '../../../spec/limits.ts';
import type { Call } from '../call.ts';
import { privateDirectories } from '../paths.ts';
import { entering, isIgnored, type Rules, rulesIn } from './gitignore.ts';
import { ripgrepTree, runOnPaths, tooMuch } from './helper.ts';
import list from './list.sh.ts';
import listAhead from './list-ahead.sh.ts';
import { type Entry, parseListing, prefixOf } from './listing.ts';
import type { Scope } from './scope.ts';
import { trackedButIgnored } from './tracked.ts';

export interface Found {
  /** Files and links, sorted by path. */
  readonly entries: readonly Entry[];
  readonly stderr: string;
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/**
 * The files that no .gitignore matches. Each command lists all directories that are known to be wanted, so an
 * ignored one is never entered. Without ripgrep to name them ahead, that is one level of the tree at a time.
 */
async function walk(call: Call, { path, inherited, wants }: Scope): Promise<Found> {
  const entries: Entry[] = [];
  let [stderr, visited] = ['', 0];
  let waiting = new Map<string, readonly Rules[]>([[path && `${path}/`, inherited]]);
  while (waiting.size > 0) {
    const directories = [...waiting.keys()].map((prefix) => prefix.slice(0, -1));
    const listed = await (visited === 0 && !path.includes('\n')
      ? runOnPaths(call, listAhead, [], [path ? `./${path}` : '.', ...ripgrepTree, '-g', '!*\n*'])
      : runOnPaths(call, list, directories));
    stderr += listed.stderr;
    const found = parseListing(listed.stdout).filter((entry) => !privateDirectories.includes(nameOf(entry.path)));
    const listings = Map.groupBy(found, (entry) => prefixOf(entry.path));
    const withRules = found.filter((entry) => nameOf(entry.path) === '.gitignore').map((entry) => prefixOf(entry.path));
    const own = Map.groupBy(await rulesIn(call, withRules), ({ prefix }) => prefix);
    // The loop reaches what it adds to `ready`.
    const ready = waiting;
    waiting = new Map();
    for (const [prefix, above] of ready) {
      const stack = [...above, ...(own.get(prefix) ?? [])];
      for (const entry of listings.get(prefix) ?? []) {
        visited += 1;
        if (visited > limits.searchedEntries) throw tooMuch(`met more than ${limits.searchedEntries} files`);
        const below = `${entry.path}/`;
        if (entry.type !== 'd') {
          if (wants(entry.path) && !isIgnored(stack, entry.path)) entries.push(entry);
        } else if (!isIgnored(stack, below)) (listings.has(below) ? ready : waiting).set(below, entering(stack, below));
      }
    }
  }
  return { entries, stderr };
}

/** The files in a scope. A caller that has asked for the tracked ones already passes them. */
export async function findFiles(call: Call, scope: Scope, tracked?: readonly Entry[]): Promise<Found> {
  const { path, type } = scope;
  if (type !== 'directory') return { entries: type === 'file' ? [{ path, type: 'f' }] : [], stderr: '' };
  const [{ entries, stderr }, more] = await Promise.all([walk(call, scope), tracked ?? trackedButIgnored(call, scope)]);
  const others = new Set(more.map((entry) => entry.path));
  const all = [...entries.filter((entry) => !others.has(entry.path)), ...more];
  return { entries: all.sort((a, b) => (a.path < b.path ? -1 : 1)), stderr };
}
