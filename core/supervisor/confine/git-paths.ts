import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { isWithin } from '../../support/paths.ts';
import { entriesOf } from '../store/paths.ts';
import { ancestorsOf, isWithinAny, realPathOf } from './paths.ts';

/** Follows no link and opens no pipe, since an earlier sandbox may have worked here. */
export function textOf(file: string): string {
  const stats = existsSync(file) ? lstatSync(file) : undefined;
  return stats?.isFile() && stats.size < 2 ** 20 ? readFileSync(file, 'utf8') : '';
}

function pointedAtBy(file: string): string | undefined {
  const target = textOf(file).replace(/^gitdir: |[\r\n]+$/g, '');
  return target === '' ? undefined : realPathOf(resolve(dirname(file), target));
}

/** A working tree's own git directory, and the one that it shares with other worktrees. */
export function directoriesOf(tree: string): string[] {
  const own = pointedAtBy(join(tree, '.git')) ?? join(tree, '.git');
  return [...new Set([own, pointedAtBy(join(own, 'commondir')) ?? own])];
}

/** The directories that a `.git` file leads to. It could name any, so the rest must vouch for it. */
function directoriesBehind(dotGit: string, reachable: readonly string[]): string[] {
  const own = pointedAtBy(dotGit);
  if (own === undefined) return [];
  const common = pointedAtBy(join(own, 'commondir')) ?? own;
  const isWorktree = dirname(own) === join(common, 'worktrees') && pointedAtBy(join(own, 'gitdir')) === dotGit;
  const isSubmodule = ancestorsOf(dirname(dotGit)).some((parent) => isWithin(common, join(parent, '.git')));
  if (isWorktree || isSubmodule || [own, common].every((path) => isWithinAny(path, reachable))) return [own, common];
  throw new SandboxError(
    'InvalidInput',
    `${dotGit} points to ${own}, which does not point back. Run \`git worktree repair\`, or add ${common} to \`readable\`.`,
  );
}

/** All that git takes configuration and hooks from in a project and its submodules. For before the jail exists. */
export function gitPaths(project: string, reachable: readonly string[]): string[] {
  const dotGit = join(project, '.git');
  const stats = lstatSync(dotGit, { throwIfNoEntry: false });
  if (stats === undefined) return [];
  if (stats.isSymbolicLink()) {
    throw new SandboxError(
      'InvalidInput',
      `${dotGit} is a symbolic link, which a jail cannot hold in place. Replace it with a file that says "gitdir: <its target>".`,
    );
  }
  const submodules = [...textOf(join(project, '.gitmodules')).matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gim)]
    .map(([, path = '']) => resolve(project, path))
    .filter((path) => path.startsWith(`${project}/`) && realPathOf(join(path, '.git')) === join(path, '.git'));
  const own = [dotGit, ...(stats.isFile() ? directoriesBehind(dotGit, reachable) : [])];
  return [...own, ...submodules.flatMap((path) => gitPaths(path, [...reachable, ...own]))];
}

const plainFolders = (directory: string): string[] =>
  entriesOf(directory).flatMap((entry) =>
    entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name) ? join(directory, entry.name) : [],
  );

/** The repositories up to two levels inside a project, less a workspace's sessions, which are the agent's to commit in. */
export function nestedRepositories(project: string): string[] {
  const folders = plainFolders(project);
  return [...folders, ...folders.flatMap(plainFolders)]
    .filter((folder) => existsSync(join(folder, '.git/HEAD')) && lstatSync(join(folder, '.git')).isDirectory())
    .filter((folder) => !textOf(join(folder, '.git/objects/info/alternates')).startsWith(`${project}/`));
}
