import { readlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isWithin } from '../../paths.ts';
import { entriesOf, realPathOf } from '../directory/paths.ts';
import { findManagers, namedBy } from '../directory/toolchains/managers.ts';
import { belongsToProject } from '../directory/toolchains/project-path.ts';
import { isProgram, needsOf, withLibraries } from './installations.ts';
import { ancestorsOf, isWithinAny, outermost, passesThrough, trustedPath } from './paths.ts';

export const systemDirectories = ['/usr', '/etc', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store'];

/** Keeps those that exist as named: a `lib` that is a link could lead anywhere. */
export const realOnly = (paths: readonly string[]): string[] =>
  [...new Set(paths)].filter((path) => !isWithinAny(path, systemDirectories) && realPathOf(path) === path);

function targetOf(link: string): string | undefined {
  try {
    return resolve(realPathOf(dirname(link)) ?? dirname(link), readlinkSync(link));
  } catch {
    return undefined;
  }
}

/** The symbolic links that a path leads through, such as a `current` beside a tool's versions, with their real paths. */
function linksOnTheWay(path: string): [link: string, real: string][] {
  const real = realPathOf(path);
  if (real === undefined || real === path) return [];
  for (const step of [path, ...ancestorsOf(path)].reverse()) {
    const target = targetOf(step);
    if (target === undefined) continue;
    return [[step, realPathOf(step) ?? target], ...linksOnTheWay(target + path.slice(step.length))];
  }
  return [];
}

const linksIn = (directory: string): string[] =>
  entriesOf(directory).flatMap((entry) => (entry.isSymbolicLink() ? join(directory, entry.name) : []));

/** The links in a folder of programs that lead out of it. */
function linkedPrograms(directory: string): string[] {
  const leadsOut = (link: string): boolean => dirname(realPathOf(link) ?? link) !== directory;
  // Following each of the system's thousands of links to its end would slow every `create`.
  const links = /^(\/usr)?\/s?bin$/.test(directory)
    ? linksIn(directory).filter((link) => {
        const target = readlinkSync(link);
        return /^\/(opt|etc\/alternatives)\/|\.\.\/opt\//.test(target) && realPathOf(link)?.startsWith('/opt/');
      })
    : linksIn(directory).filter(leadsOut);
  return links.filter(isProgram);
}

/** What the caller's programs need, and its local packages, outside the system's directories and those in `writable`. */
export function findToolchains(
  writable: readonly string[],
  packageFolders: readonly string[],
): { paths: string[]; links: Record<string, string> } {
  const home = realPathOf(homedir()) ?? homedir();
  const isUsable = (path: string): boolean =>
    !isWithin(home, realPathOf(path) ?? home) && !passesThrough(path, writable);
  const java = namedBy('JAVA_HOME');
  const entries = [...new Set([...trustedPath([]), ...(java ? [join(java, 'bin')] : [])])].filter(
    (entry) => isUsable(entry) && !belongsToProject(entry),
  );
  const directories = [...new Set(entries.flatMap((entry) => realPathOf(entry) ?? []))];
  const programs = directories.flatMap(linkedPrograms).filter(isUsable);
  const managers = findManagers().filter(({ directory }) => isUsable(directory));

  const packages = packageFolders.filter(isUsable);

  const paths = [
    ...packages.flatMap((path) => realPathOf(path) ?? []),
    ...directories.flatMap(withLibraries),
    ...[...new Set(programs.flatMap((program) => realPathOf(program) ?? []))].flatMap(needsOf),
    ...managers.flatMap(({ directory, needs }) => needs.map((name) => join(realPathOf(directory) ?? directory, name))),
  ];
  const toolchains = outermost(realOnly(paths).filter((path) => !isWithinAny(path, writable)));
  const named = [...entries, ...programs, ...packages, ...managers.map(({ directory }) => directory)];
  const links = named
    .flatMap(linksOnTheWay)
    .filter(([link]) => !isWithinAny(link, [...systemDirectories, ...toolchains]));
  return { paths: toolchains, links: Object.fromEntries(links) };
}
