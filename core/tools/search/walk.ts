import { posix } from 'node:path';
import type { Ignore } from 'ignore';
import { limits } from '../../../spec/limits.ts';
import { unwrap } from '../../errors/result.ts';
import type { Call } from '../call.ts';
import { entryAt, locateExisting, privateDirectories } from '../paths.ts';
import { runOnPaths, tooMuch } from './helper.ts';

/** One .gitignore. `prefix` is its directory, relative to the root and with a slash at its end, or empty. */
interface Rules {
  readonly prefix: string;
  readonly patterns: Ignore;
}

interface Entry {
  /** Relative to the root. */
  readonly path: string;
  /** `d`, `f` or `l`, as for `find`. */
  readonly type: string;
}

export interface Found {
  /** Files and links, sorted by path. */
  readonly entries: readonly Entry[];
  readonly stderr: string;
}

/** Prints the entries of each directory, each after a letter for its type. It follows no link. */
const listLevel = `xargs -0 sh -c 'for type in d f l; do
  printf "%s\\\\0" "$type"; find "$@" -mindepth 1 -maxdepth 1 -type "$type" -print0
done' sandbay`;

function parseLevel(printed: string): Entry[] {
  let type = '';
  return printed.split('\0').flatMap((item) => {
    if (item.length > 1) return { path: posix.normalize(item), type };
    type = item;
    return [];
  });
}

const prefixOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** The nearest file that speaks of the path decides. */
function isIgnored(stack: readonly Rules[], path: string): boolean {
  const verdicts = stack.map(({ prefix, patterns }) => patterns.test(path.slice(prefix.length)));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** Rules that ignore a directory which is entered all the same would hide all that it holds. */
const entering = (stack: readonly Rules[], directory: string): Rules[] =>
  stack.filter(({ prefix, patterns }) => prefix === directory || !patterns.ignores(directory.slice(prefix.length)));

async function rulesIn(call: Call, prefix: string): Promise<Rules[]> {
  const path = `${await call.realRoot()}/${prefix}.gitignore`;
  const [{ default: ignore }, entry, content] = await Promise.all([
    import('ignore'),
    entryAt(call, path),
    call.sandbox.readFile({ path, length: 2 ** 20, signal: call.signal }),
  ]);
  // Like git, it goes on without one that is a link or cannot be read.
  if (entry?.type !== 'file' || content.isErr()) return [];
  const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(new TextDecoder().decode(content.value));
  return [{ prefix, patterns }];
}

async function inheritedRules(call: Call, start: string): Promise<Rules[]> {
  const above = start.split('/').map((_, index, parts) =>
    parts
      .slice(0, index)
      .map((part) => `${part}/`)
      .join(''),
  );
  return (await Promise.all(above.slice(0, -1).map((prefix) => rulesIn(call, prefix)))).flat();
}

/** Goes down one level of the whole tree with each command, so that an ignored directory is never entered. */
async function walk(call: Call, start: string): Promise<Found> {
  const entries: Entry[] = [];
  let [stderr, visited] = ['', 0];
  let level = new Map([[start, entering(await inheritedRules(call, start), start)]]);
  while (level.size > 0) {
    const stacks = level;
    const directories = [...stacks.keys()].map((prefix) => prefix.slice(0, -1));
    const listed = await runOnPaths(call, listLevel, directories);
    const found = parseLevel(listed.stdout).filter(({ path }) => !privateDirectories.includes(posix.basename(path)));
    stderr += listed.stderr;
    visited += found.length;
    if (visited > limits.searchedEntries) throw tooMuch(`met more than ${limits.searchedEntries} files`);
    const withRules = found
      .filter(({ path }) => posix.basename(path) === '.gitignore')
      .map(({ path }) => prefixOf(path));
    for (const rules of (await Promise.all(withRules.map((prefix) => rulesIn(call, prefix)))).flat()) {
      stacks.get(rules.prefix)?.push(rules);
    }
    level = new Map();
    for (const entry of found) {
      const stack = stacks.get(prefixOf(entry.path)) ?? [];
      const path = entry.type === 'd' ? `${entry.path}/` : entry.path;
      if (isIgnored(stack, path)) continue;
      if (entry.type === 'd') level.set(path, entering(stack, path));
      else entries.push(entry);
    }
  }
  return { entries: entries.sort((a, b) => (a.path < b.path ? -1 : 1)), stderr };
}

/** The files at or below a path. Both search tools get theirs here, so they agree whatever the sandbox has installed. */
export async function findFiles(call: Call, given = '.', glob?: string): Promise<Found> {
  const { path } = await locateExisting(call, given);
  const relative = posix.relative(await call.realRoot(), path);
  const type = relative && (await unwrap(call.sandbox.stat({ path, signal: call.signal }))).type;
  if (type && type !== 'directory')
    return { entries: type === 'file' ? [{ path: relative, type: 'f' }] : [], stderr: '' };
  const start = relative && `${relative}/`;
  const found = await walk(call, start);
  if (glob === undefined) return found;
  const { default: picomatch } = await import('picomatch');
  const matches = picomatch(glob, { dot: true, basename: !glob.includes('/'), windows: false });
  return { ...found, entries: found.entries.filter((entry) => matches(entry.path.slice(start.length))) };
}
