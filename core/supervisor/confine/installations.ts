import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { entriesOf, realPathOf } from '../store/paths.ts';

const libraries = ['lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg'];

/** Version managers put stand-ins on PATH, and keep the programs in these folders beside them. */
const besideShims = ['versions', 'version', 'installs', 'libexec', 'bin'];

/** Kinds of installation, each known by a file in it, and what else they need beside `bin`. */
const kinds: readonly { readonly sign: string; readonly needs: RegExp }[] = [
  { sign: 'pkg/tool', needs: /^(src|pkg|api|misc|go\.env|VERSION)$/ },
  { sign: 'bin/java', needs: /^(conf|jre|jmods|release)$/ },
  { sign: 'bin/m2.conf', needs: /^(boot|conf)$/ },
  { sign: 'conda-meta', needs: /^(bin|sbin|share|ssl|fonts|.+-conda.*-linux-gnu)$/ },
  { sign: 'Cellar', needs: /^(Cellar|opt|share)$/ },
];

/** A tool in /opt has its directory to itself, so these are its own too. Its settings and data are not needed. */
const inOpt = /^(s?bin|lib.*|share|jre|jbr|jars|plugins|modules|resources|runtime|embedded|platform|tools|vendor)$/;

export const isInstallation = (prefix: string): boolean => kinds.some(({ sign }) => existsSync(join(prefix, sign)));

function besideBin(prefix: string): string[] {
  const needs = kinds.filter(({ sign }) => existsSync(join(prefix, sign))).map((kind) => kind.needs);
  if (prefix.startsWith('/opt/') && !existsSync(join(prefix, '.git'))) needs.push(inOpt);
  const names = needs.length === 0 ? [] : entriesOf(prefix).map(({ name }) => name);
  return [...libraries, ...names.filter((name) => needs.some((pattern) => pattern.test(name)))];
}

export const isBin = (directory: string): boolean => /^(s|conda)?bin$/.test(basename(directory));

/** A folder of programs and the libraries beside it. Never their parent, which can hold credentials. */
export function withLibraries(directory: string): string[] {
  const prefix = dirname(directory);
  const beside = (names: string[]): string[] => [directory, ...names.map((name) => join(prefix, name))];
  // What lies beside ~/bin is the user's own.
  if (prefix === realPathOf(homedir())) return [directory];
  if (basename(directory) === 'shims') return beside(besideShims);
  return beside(isBin(directory) ? besideBin(prefix) : []);
}

/** What a program needs, given its real path. */
export function needsOf(program: string): string[] {
  const packages = /^.*?\/node_modules(?=\/)/.exec(program);
  if (packages) return [...packages];
  const directory = dirname(program);
  if (isBin(directory)) return withLibraries(directory);
  if (!directory.startsWith('/opt/') || existsSync(join(directory, '.git'))) return [program];
  // Such a tool, as Chrome is, lies among its libraries.
  const isNeeded = (name: string): boolean => inOpt.test(name) || /^locales$|\.(so[.\d]*|jar|pak|dat|bin)$/.test(name);
  const entries = entriesOf(directory).map(({ name }) => join(directory, name));
  return [program, ...entries.filter((path) => isNeeded(basename(path)) || isProgram(path))];
}

export function isProgram(path: string): boolean {
  const stats = realPathOf(path) === undefined ? undefined : statSync(path);
  return stats?.isFile() === true && (stats.mode & 0o111) !== 0;
}
