import { type Dirent, existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import { isWithin } from '../../support/paths.ts';
import { isBin, isInstallation } from './installations.ts';
import { ancestorsOf, realPathOf } from './paths.ts';

/** Installed software has none of these. */
const privateSigns = ['.git', '.env'];

const projectSigns = [
  ...['.hg', '.jj', '.svn', 'sandbay.json'],
  ...['package.json', 'deno.json', 'pyproject.toml', 'setup.py', 'requirements.txt', 'Cargo.toml', 'go.mod'],
  ...['Gemfile', 'composer.json', 'pom.xml', 'build.gradle', 'build.gradle.kts', 'mix.exs', 'CMakeLists.txt'],
];

const holdsAny = (directory: string, names: readonly string[]): boolean =>
  names.some((name) => existsSync(`${directory}/${name}`));

export const isCheckout = (directory: string): boolean => holdsAny(directory, privateSigns);

export const isProject = (directory: string): boolean => isCheckout(directory) || holdsAny(directory, projectSigns);

const signs = new Set([...privateSigns, ...projectSigns].map((name) => name.toLowerCase()));

/** Spares a look for each sign. A directory that lists nothing may be one that can be entered and not listed. */
export const mayBeProject = (entries: readonly Dirent[]): boolean =>
  entries.length === 0 || entries.some(({ name }) => signs.has(name.toLowerCase()));

export const workingDirectory = (): string => realPathOf('.') ?? '/';

/** The real homes of the caller and of the machine's people. A service's home can be any system directory. */
export function homes(): string[] {
  const accounts = existsSync('/etc/passwd') ? readFileSync('/etc/passwd', 'utf8').split('\n') : [];
  const listed = accounts
    .map((line) => line.split(':'))
    .flatMap(([, , uid, , , home]) => (home && (uid === '0' || Number(uid) >= 1000) ? home : []));
  return [...new Set([homedir(), ...listed].flatMap((home) => realPathOf(home) ?? []))].filter((home) => home !== '/');
}

/**
 * Gives a test of whether a real folder of programs is a person's own work: a home, the working directory, or a part
 * of a project. A tool that was cloned into a dot folder, as `~/.fzf` is, or installed in a project, is not.
 */
export function ownWorkTest(): (folder: string) => boolean {
  const [allHomes, working] = [homes(), workingDirectory()];
  const holdsHome = (path: string): boolean => allHomes.some((home) => isWithin(home, path));

  function claims(project: string, folder: string): boolean {
    if (holdsHome(project) || project === '/tmp' || !isProject(project)) return false;
    if (project !== folder && folder.slice(project.length).includes('/.')) return false;
    if (isWithin(working, project)) return true;
    if (/\/(\.|node_modules\/)/.test(project)) return false;
    // A released program keeps its manifest.
    return isCheckout(project) || !/^\/(opt|usr\/(local\/)?(lib|share))$/.test(dirname(project));
  }

  return (folder) => {
    if (holdsHome(folder)) return true;
    if (isBin(folder) && isInstallation(dirname(folder))) return false;
    if (isWithin(working, folder) && !isBin(folder) && basename(folder) !== 'shims') return true;
    return [folder, ...ancestorsOf(folder)].some((project) => claims(project, folder));
  };
}
