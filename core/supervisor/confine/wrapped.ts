import { existsSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ignoring } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Walls } from '../../support/generated/types.ts';
import { isWithin } from '../../support/paths.ts';
import { gitControls } from './git-hooks.ts';
import { withoutCredentials } from './git-secrets.ts';
import { ancestorsOf, isWithinAny, outermost, realPathOf } from './paths.ts';

/** The walls inside a wrapped project that follow from its state as a jail starts. */
export interface ProjectWalls {
  readonly readOnly: readonly string[];
  /** Contents to show in place of files, by real path. */
  readonly replaced: Readonly<Record<string, string>>;
  /** git's configuration files, which can gain a credential or other hooks later. */
  readonly configs: readonly string[];
}

export const noProjectWalls: ProjectWalls = { readOnly: [], replaced: {}, configs: [] };

/** Where a path leads, or would if it were made. */
const placeOf = (path: string): string => realPathOf(path) ?? join(placeOf(dirname(path)), basename(path));

const cannotHold = (path: string, why: string): SandboxError =>
  new SandboxError(
    'InvalidInput',
    `git takes hooks or settings from ${path}, which a jail cannot make read-only: ${why}. Change git’s setting, or name the path in \`writable\` to let the sandbox change what git runs.`,
  );

/** Only what exists can be made read-only. Where the caller cannot make it, neither can the jail. */
function reserve(path: string, kind: 'file' | 'folder'): void {
  if (existsSync(path)) return;
  try {
    mkdirSync(kind === 'folder' ? path : dirname(path), { recursive: true });
    if (kind === 'file') writeFileSync(path, '', { flag: 'wx' });
  } catch (error) {
    ignoring('EEXIST', 'EROFS')(error);
  }
}

export function projectWalls(project: string, walls: Walls, code: readonly string[]): ProjectWalls {
  const { repositories, configs, hookFolders, scripts } = gitControls(project, walls.git, [project, ...walls.writable]);
  const named = walls.writable.filter((path) => !isWithin(project, path));
  const settled = [...named, ...walls.git, ...walls.readable, ...walls.hidden];
  const isOpen = (path: string): boolean =>
    isWithin(path, project) && !isWithinAny(path, settled) && !walls.writable.includes(path);

  const folders = hookFolders.map(placeOf).filter(isOpen);
  const files = configs.map(placeOf).filter(isOpen);
  const readOnly = outermost([...folders, ...files, ...[...scripts, ...code].filter(isOpen)]);
  if (readOnly.includes(project)) throw cannotHold(project, 'it is the whole project');
  for (const path of [...hookFolders, ...configs].filter((each) => !isWithinAny(placeOf(each), named))) {
    const link = [path, ...ancestorsOf(path)]
      .map((step) => join(placeOf(dirname(step)), basename(step)))
      .filter((step) => isOpen(step) && !isWithinAny(step, readOnly))
      .findLast((step) => lstatSync(step, { throwIfNoEntry: false })?.isSymbolicLink());
    if (link !== undefined) throw cannotHold(path, `${link} is a symbolic link`);
  }
  for (const path of readOnly) {
    if (folders.includes(path)) reserve(path, 'folder');
    else if (files.includes(path)) reserve(path, 'file');
  }

  const real = configs.map(placeOf);
  return {
    readOnly: readOnly.filter((path) => realPathOf(path) === path),
    replaced: withoutCredentials(repositories, real),
    configs: real,
  };
}
