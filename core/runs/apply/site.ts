import { mkdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { ask, type ExactGit, exactGit } from '../../workspace/git/exact.ts';
import { overlay } from '../../workspace/git/working-tree.ts';
import { withIndex } from '../../workspace/publish/attributes.ts';
import { git, type Repository } from '../../workspace/sources/git.ts';
import { locateProject } from '../plan/project.ts';

/** A path in the repository, with a character for each byte, since a name need not be UTF-8. */
export type Name = string;

export const shown = (name: Name): string => Buffer.from(name, 'latin1').toString();
export const nameOf = (path: string): Name => Buffer.from(path).toString('latin1');
export const within = (directory: string, name: Name): Buffer => Buffer.from(`${nameOf(directory)}/${name}`, 'latin1');

/** Where work is applied. */
export interface Site {
  readonly top: string;
  readonly isPlainFolder: boolean;
  readonly scratch: string;
  /** The user's repository, for writing a branch. */
  readonly real: Repository;
  /** The same, with a copy of its index, and with new objects diverted to `scratch`. */
  readonly repository: Repository;
  readonly gitDirectory: string;
  readonly commonDirectory: string;
}

export const refusal = (code: SandboxError['code'], why: string): SandboxError =>
  new SandboxError(code, `Cannot apply: ${why}`);

const exact = exactGit((stderr) => refusal('WorkspaceFailed', `git said: ${stderr}`));
export const stream: ExactGit['stream'] = exact.stream;
export const run: ExactGit['run'] = exact.run;
export { ask };

export const terminated = (names: Iterable<Name>): string => [...names].map((name) => `${name}\0`).join('');

/** The repository with an index of this name, which starts empty. */
export const indexed = ({ repository, scratch }: Site, name: string): Repository =>
  withIndex(repository, join(scratch, `${name}.index`));

export async function openSite(folder: string, scratch: string): Promise<Site> {
  if (!(await stat(folder).catch(() => undefined))?.isDirectory())
    throw refusal('NotFound', `there is no folder at ${folder}.`);
  const project = await locateProject(folder);
  const top = await realpath(project.top);
  const real = { path: top, signal: undefined };
  const found = await git(real, ['rev-parse', '--absolute-git-dir']);
  if (found.exitCode === 0) {
    // An agent can make a folder look like a git directory, with settings that run programs.
    if (
      !project.hasWorkTree ||
      `${top}/`.startsWith(`${found.stdout}/`) ||
      (await ask(real, 'rev-parse', '--show-cdup')) !== ''
    )
      throw refusal('InvalidInput', `git takes ${folder} for a git directory. Go to the top of your working tree.`);
    const [repository, common] = await Promise.all([
      overlay(real, scratch),
      run(real, ['rev-parse', '--path-format=absolute', '--git-common-dir']),
    ]);
    return {
      top,
      isPlainFolder: false,
      scratch,
      real,
      repository,
      gitDirectory: found.stdout,
      commonDirectory: shown(common),
    };
  }
  if (!/not a git repository \(or any/.test(found.stderr))
    throw refusal('WorkspaceFailed', found.stderr.trim() || 'git is not on PATH. Install it.');
  const standIn = join(scratch, 'git');
  await mkdir(standIn);
  await run(real, ['init', '--quiet', '--bare', '--template=', standIn]);
  const repository = { ...real, env: { GIT_DIR: standIn, GIT_WORK_TREE: top } };
  return { top, isPlainFolder: true, scratch, real, repository, gitDirectory: standIn, commonDirectory: standIn };
}
