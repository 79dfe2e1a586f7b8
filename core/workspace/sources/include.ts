import { createReadStream, existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, posix, resolve } from 'node:path';
import { attempt, type Fallible, unwrap } from '../../support/errors/result.ts';
import type { Content } from '../../support/generated/types.ts';
import { invalidInput } from '../../support/validation/explain.ts';
import { terminated } from '../git/included.ts';
import { runGit } from '../git/run.ts';
import { prefixOf } from '../git/working-tree.ts';
import type { Session } from '../layout.ts';
import { writeLocalFile } from '../local-file.ts';
import { runStep, withTransferFile } from '../step.ts';
import { archiveOf } from './archive.ts';
import { git, type Repository } from './git.ts';
import unpack from './include.sh.ts';
import type { Supply } from './origin.ts';

export interface Project {
  readonly top: Repository;
  /** The entries of `include`, relative to `top`. */
  readonly entries: readonly string[];
}

/** Finds the top of the project that a folder is in. `kind` names the source in an error. */
export async function projectOf(folder: Repository, include: readonly string[], kind: string): Promise<Project> {
  const prefix = (existsSync(folder.path) && (await prefixOf(folder))) || '';
  const top = prefix ? { ...folder, path: (await git(folder, ['rev-parse', '--show-toplevel'])).stdout } : folder;
  const entries = include.map((entry) => {
    const path = posix.join(prefix, posix.relative(folder.path, resolve(folder.path, entry))).replace(/\/$/, '');
    if (!path.split('/').some((part) => ['..', '.git'].includes(part.toLowerCase()))) return path;
    const expected = 'paths inside the project and outside .git';
    throw invalidInput(kind, { path: ['include'], expected, actual: entry });
  });
  return { top, entries };
}

function directoriesOf(files: readonly string[]): string[] {
  const found = new Set(['.']);
  for (const file of files) {
    for (let path = posix.dirname(file); !found.has(path); path = posix.dirname(path)) found.add(path);
  }
  return [...found];
}

const copyTogether = (session: Session, top: Repository, files: readonly string[]): Fallible<unknown> =>
  withTransferFile(session.sandbox, (path) => {
    const { signal } = top;
    const write = (name: string, content: Content): Fallible<void> =>
      session.sandbox.writeFile({ path: `${path}/${name}`, content, signal });
    return write('files', terminated(files))
      .andThen(() => write('directories', terminated(directoriesOf(files))))
      .andThen(() => write('archive', archiveOf(top, files)))
      .andThen(() => runStep(session, { name: 'writeLocalFile', script: unpack, args: [path], signal }));
  });

/** A file that an entry names arrives with its content, even through a link. All others travel as one archive. */
async function copyIn(session: Session, { top, entries }: Project, files: readonly string[]): Promise<void> {
  const { signal } = top;
  const others = new Set(files);
  for (const path of entries) {
    const stats = await stat(join(top.path, path)).catch(() => undefined);
    if (!stats?.isFile()) continue;
    others.delete(path);
    await unwrap(writeLocalFile(session, { path, content: createReadStream(join(top.path, path)), signal }));
    const argv = ['chmod', (stats.mode & 0o777).toString(8), posix.join(session.directory, path)];
    await unwrap(runGit(session.sandbox, { action: `set the mode of ${path}`, argv, signal }));
  }
  if (others.size > 0) await unwrap(copyTogether(session, top, [...others]));
}

/** Makes a supply copy these files of the project into each new checkout. */
export const including = (supply: Supply, project: Project, included: readonly string[]): Supply =>
  included.length === 0
    ? supply
    : { ...supply, included, furnish: (session) => attempt(() => copyIn(session, project, included)) };
