import { type Dirent, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../paths.ts';
import { isWithinAny, outermost, realPathOf, trustedPath } from './paths.ts';

export const systemDirectories = ['/usr', '/etc', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store'];

const libraryFolders = ['lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg'];

/** Version managers put stand-ins on PATH, and keep the programs in these folders beside them. */
const besideShims = ['versions', 'version', 'installs', 'libexec', 'bin'];

function entriesOf(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** A folder of programs and the libraries beside it. Never their parent, which can hold credentials. */
function withLibraries(directory: string): string[] {
  const prefix = dirname(directory);
  const beside = (names: string[]): string[] => [directory, ...names.map((name) => join(prefix, name))];
  // What lies beside ~/bin is the user's own.
  if (prefix === realPathOf(homedir())) return [directory];
  if (basename(directory) === 'shims') return beside(besideShims);
  return beside(/^s?bin$/.test(basename(directory)) ? libraryFolders : []);
}

/** What a program needs, given its real path. */
export function needsOf(program: string): string[] {
  const packages = /^.*?\/node_modules(?=\/)/.exec(program);
  if (packages) return [...packages];
  return /^s?bin$/.test(basename(dirname(program))) ? withLibraries(dirname(program)) : [program];
}

function linkedPrograms(directory: string): string[] {
  return entriesOf(directory).flatMap((entry) => {
    const target = entry.isSymbolicLink() ? realPathOf(join(directory, entry.name)) : undefined;
    const stats = target === undefined ? undefined : statSync(target);
    return target !== undefined && stats?.isFile() && stats.mode & 0o111 ? target : [];
  });
}

/** Keeps those that exist as named: a `lib` that is a link could lead anywhere. */
export const realOnly = (paths: readonly string[]): string[] =>
  [...new Set(paths)].filter((path) => !isWithinAny(path, systemDirectories) && realPathOf(path) === path);

/** What the programs on the caller's PATH need, outside the system's directories and those in `writable`. */
export function findToolchains(writable: readonly string[]): { paths: string[]; links: Record<string, string> } {
  const home = realPathOf(homedir()) ?? homedir();
  const links: Record<string, string> = {};
  const paths = [...new Set(trustedPath(writable))].flatMap((entry) => {
    const directory = realPathOf(entry);
    if (directory === undefined || isWithin(home, directory)) return [];
    if (directory !== entry) links[entry] = directory;
    // Following the thousands of links in the system's own folders would slow every `create`.
    if (/^(\/usr)?\/s?bin$/.test(directory)) return [];
    const programs = linkedPrograms(directory).filter((program) => dirname(program) !== directory);
    return [...withLibraries(directory), ...programs.flatMap(needsOf)];
  });
  return { paths: outermost(realOnly(paths).filter((path) => !isWithinAny(path, writable))), links };
}
