import { type Dirent, existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../support/paths.ts';
import { callerPath, entriesOf } from '../store/paths.ts';
import { ancestorsOf, isWithinAny, outermost, realPathOf } from './paths.ts';
import { homes, isCheckout, isProject, mayBeProject, workingDirectory } from './projects.ts';

/** What a jail has of the machine's system. All paths are real. */
export interface System {
  /** The directories that it reads. */
  readonly parts: readonly string[];
  /** Those of the parts that are one tool's own, such as `/usr/local/go`. */
  readonly installations: readonly string[];
  /** The projects and homes inside the parts. */
  readonly withheld: readonly string[];
  readonly links: Readonly<Record<string, string>>;
}

const tops = ['/etc', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store'];

export const systemDirectories = ['/usr', ...tops];

/** People put anything in these, so a jail gets only the folders that it knows. */
const prefixes = ['/usr', '/usr/local'];
const standard = /^(s?bin|lib(32|64|x32|exec)?|share|include|etc|games|man|ssl|java|.+-(linux|none|w64)(-.+)?)$/;
const packagedSources = /^(linux-.+|kernels|googletest|gtest|rustc-.+)$/;
const served = ['htdocs', 'html', 'webapps'];

/** Programs fail without these, whoever works or lives in one. */
const essential =
  /^(\/usr(\/local)?)?\/(s?bin|lib\w*|include|etc\/(alternatives|ssl|pki|fonts|ld\.so\.conf\.d|java.*|python.*))(\/|$)/;

const foldersAmong = (entries: readonly Dirent[], directory: string): string[] =>
  entries.filter((entry) => entry.isDirectory()).map(({ name }) => `${directory}/${name}`);

export const foldersIn = (directory: string): string[] => foldersAmong(entriesOf(directory), directory);

export const linksIn = (directory: string): string[] =>
  entriesOf(directory).flatMap((entry) => (entry.isSymbolicLink() ? `${directory}/${entry.name}` : []));

/** The directories from `top` down to `path`. */
const stepsTo = (path: string, top: string): string[] =>
  [path, ...ancestorsOf(path)].filter((step) => isWithin(step, top)).reverse();

function isToolsOwn(folder: string, programs: readonly string[]): boolean {
  if (basename(folder) === 'src' || isProject(folder)) return false;
  if (['bin', 'lib64', 'include'].some((name) => existsSync(join(folder, name)))) return true;
  return programs.some((path) => path !== folder && isWithin(path, folder) && !stepsTo(path, folder).some(isProject));
}

/** Looks only where people put projects, since a walk of the whole system takes many times as long as a jail's start. */
function projectsIn(part: string, programs: readonly string[]): string[] {
  if (/\/(s?bin|include|man|store)$/.test(part)) return [];
  const folders = foldersIn(part);
  if (!/(\/etc|\/local\/share)$/.test(part)) return folders.filter(isCheckout);
  const isUsed = (folder: string): boolean => programs.some((path) => isWithin(path, folder));
  return folders.flatMap((folder) => {
    const entries = entriesOf(folder);
    const isOwn = mayBeProject(entries) && (isUsed(folder) ? isCheckout(folder) : isProject(folder));
    return isOwn ? [folder] : foldersAmong(entries, folder).filter(isCheckout);
  });
}

/** The caller's project, or else its working directory, if that lies inside a part of the system. */
export function workInSystem(parts: readonly string[]): string[] {
  const working = workingDirectory();
  const part = parts.find((each) => isWithin(working, each));
  if (part === undefined) return [];
  const steps = stepsTo(working, part).slice(1);
  const project = steps.find(isProject);
  return project ? [project] : essential.test(working) ? [] : steps.slice(-1);
}

/** `remembered` is the work of the caller that created the sandbox. */
export function findSystem(remembered: readonly string[] = []): System {
  const allHomes = homes();
  const programs = [...callerPath(), ...linksIn('/usr/local/bin')].flatMap((path) => realPathOf(path) ?? []);
  const shared = prefixes.filter((prefix) => realPathOf(prefix) === prefix);
  const folders = shared.flatMap(foldersIn).filter((folder) => !prefixes.includes(folder));
  const isStandard = (folder: string): boolean => standard.test(basename(folder));
  const installations = folders.filter(
    (folder) => !isStandard(folder) && !allHomes.some((home) => isWithin(home, folder)) && isToolsOwn(folder, programs),
  );
  const sources = foldersIn('/usr/src').filter((path) => packagedSources.test(basename(path)) && !isCheckout(path));
  const parts = outermost([
    ...tops.flatMap((path) => realPathOf(path) ?? []),
    ...folders.filter(isStandard),
    ...installations,
    ...sources,
  ]);

  const named = [
    ...parts.flatMap((part) => [join(part, '.git'), join(part, '.env')]),
    ...[...installations, '/usr/share/nginx'].flatMap((folder) => served.map((name) => join(folder, name))),
    ...remembered,
  ];
  const withheld = [
    ...named.filter((path) => existsSync(path) && realPathOf(path) === path),
    ...parts.flatMap((part) => projectsIn(part, programs)),
    ...allHomes.filter((home) => isWithinAny(dirname(home), parts) && !/^(\/usr)?\/s?bin\//.test(home)),
    ...workInSystem(parts),
  ];
  const links = [...tops, ...prefixes, ...shared.flatMap(linksIn)].map((path) => [path, realPathOf(path) ?? path]);
  return {
    parts,
    installations,
    withheld: outermost(withheld),
    links: Object.fromEntries(links.filter(([path, real]) => path !== real)),
  };
}

export const isInSystem = (path: string, { parts, withheld }: System): boolean =>
  isWithinAny(path, parts) && !isWithinAny(path, withheld);
