import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { git } from '../../workspace/sources/git.ts';

/** The repository, or plain folder, that a command is about. */
export interface Project {
  readonly top: string;
  /** The way from `top` to the folder that was named, with no slash at either end. */
  readonly subfolder: string;
  /** Whether it is a repository with files of its own, which a bare one lacks. */
  readonly hasWorkTree: boolean;
}

export const projectFileName = 'sandbay.json';

/** It leaves a missing folder for the source to refuse. */
export async function locateProject(folder: string): Promise<Project> {
  const path = resolve(folder);
  const asked = await git({ path, signal: undefined }, ['rev-parse', '--is-inside-work-tree', '--show-prefix']);
  const [, prefix] = /^true\n(.*)$/s.exec(asked.stdout) ?? [];
  if (!prefix) return { top: path, subfolder: '', hasWorkTree: prefix === '' };
  const top = resolve(await realpath(path), prefix.replaceAll(/[^/]+/g, '..'));
  return { top, subfolder: prefix.slice(0, -1), hasWorkTree: true };
}

/** The paths that a checkout of HEAD does not have as they are now, less the project file and `copied`. */
export async function uncommittedPaths({ top }: Project, copied: readonly string[]): Promise<string[]> {
  const others = [projectFileName, ...copied].map((path) => `:(exclude)${path}`);
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal', '--', ...others];
  const { stdout } = await git({ path: top, signal: undefined }, ['--no-optional-locks', ...status]);
  return stdout.split('\0').flatMap((line) => line.slice(3) || []);
}
