import { readlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isWithin } from '../../support/paths.ts';
import { realPathOf } from '../store/paths.ts';
import { findManagers, namedBy } from '../toolchains/managers.ts';
import { belongsToProject } from '../toolchains/project-path.ts';
import { isInstallation, isProgram, needsOf, withLibraries } from './installations.ts';
import { closedStep } from './ordinary-view.ts';
import { ancestorsOf, isWithinAny, outermost, passesThrough, trustedPath } from './paths.ts';
import { isCheckout, ownWorkTest } from './projects.ts';
import { foldersIn, isInSystem, linksIn, type System } from './system.ts';

/** Keeps those that exist as named, since a `lib` that is a link could lead anywhere, and that the system lacks. */
function realOnly(paths: readonly string[], system: System): string[] {
  // Root's own toolchain in the system may be closed to others.
  const isClosed = (path: string): boolean => process.getuid?.() === 0 && closedStep(path, system.parts) !== undefined;
  const isLacking = (path: string): boolean =>
    isInSystem(path, system)
      ? isClosed(path)
      : ![...system.parts, ...system.withheld].some((each) => isWithin(each, path));
  return [...new Set(paths)].filter((path) => realPathOf(path) === path && isLacking(path));
}

/** A sandbox's stored toolchains that are still there, and the Node that runs its host. */
export const currentToolchains = (stored: readonly string[], system: System): string[] =>
  outermost(realOnly([...stored, process.execPath, ...needsOf(process.execPath)], system));

/** The checkouts in a plain folder on PATH, such as `~/code`. */
export function projectsAmong(toolchains: readonly string[]): string[] {
  const managed = findManagers().flatMap(({ directory }) => realPathOf(directory) ?? []);
  return toolchains
    .filter((path) => !path.includes('/.') && !isInstallation(dirname(path)) && !isWithinAny(path, managed))
    .flatMap(foldersIn)
    .filter(isCheckout);
}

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
  system: System,
): { paths: string[]; links: Record<string, string> } {
  const home = realPathOf(homedir()) ?? homedir();
  const isUsable = (path: string): boolean =>
    !isWithin(home, realPathOf(path) ?? home) && !passesThrough(path, writable);
  const java = namedBy('JAVA_HOME');
  const entries = [...new Set([...trustedPath([]), ...(java ? [join(java, 'bin')] : [])])].filter(
    (entry) => isUsable(entry) && !belongsToProject(entry),
  );
  const managers = findManagers().filter(({ directory }) => isUsable(directory));
  const managed = managers.flatMap(({ directory }) => realPathOf(directory) ?? []);
  const isOwnWork = ownWorkTest();
  const isTools = (folder: string): boolean =>
    isWithinAny(folder, managed) || isInSystem(folder, system) || !isOwnWork(folder);
  const directories = [...new Set(entries.flatMap((entry) => realPathOf(entry) ?? []))].filter(isTools);
  const programs = directories.flatMap(linkedPrograms).filter(isUsable);
  // A link to a project's script brings that file alone.
  const needs = (program: string): string[] => (isTools(dirname(program)) ? needsOf(program) : [program]);

  const packages = packageFolders.filter(isUsable);

  const paths = [
    ...packages.flatMap((path) => realPathOf(path) ?? []),
    ...directories.flatMap(withLibraries),
    ...[...new Set(programs.flatMap((program) => realPathOf(program) ?? []))].flatMap(needs),
    ...managers.flatMap(({ directory, needs }) => needs.map((name) => join(realPathOf(directory) ?? directory, name))),
  ];
  const toolchains = outermost(realOnly(paths, system).filter((path) => !isWithinAny(path, writable)));
  const named = [...entries, ...programs, ...packages, ...managers.map(({ directory }) => directory)];
  const links = named
    .flatMap(linksOnTheWay)
    .filter(([link]) => !isInSystem(link, system) && !isWithinAny(link, toolchains));
  return { paths: toolchains, links: Object.fromEntries(links) };
}
