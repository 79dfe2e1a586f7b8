import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { git, type Repository } from './git.ts';

/** A submodule whose recorded commit the source has. */
export interface Submodule {
  readonly commit: string;
  readonly objects: string;
  readonly shallow: readonly string[];
  readonly partial: boolean;
}

// .gitmodules comes with the repository, and must not lead to another one on this machine.
const staysInside = (path: string): boolean => !path.split(/[/\\]/).includes('..');

async function declared(repository: Repository, commit: string): Promise<{ name: string; path: string }[]> {
  const query = ['--no-includes', '-z', '--blob', `${commit}:.gitmodules`, '--get-regexp', '^submodule[.].*[.]path$'];
  const { stdout } = await git(repository, ['config', ...query]);
  return [...stdout.matchAll(/submodule\.([^\0\n]+)\.path\n([^\0]+)\0/g)]
    .map(([, name = '', path = '']) => ({ name, path }))
    .filter(({ name, path }) => staysInside(name) && staysInside(path));
}

const answer = async (repository: Repository, ...args: string[]): Promise<string | undefined> => {
  const { exitCode, stdout } = await git(repository, ['rev-parse', '--path-format=absolute', ...args]);
  return exitCode === 0 ? stdout : undefined;
};

/** The submodules of a commit, at any depth, whether they are checked out or only kept in `.git/modules`. */
export async function findSubmodules(repository: Repository, parent: string): Promise<Submodule[]> {
  const entries = await declared(repository, parent);
  if (entries.length === 0) return [];
  const top = await answer(repository, '--show-toplevel');
  const stores = [await answer(repository, '--git-dir'), await answer(repository, '--git-common-dir')];
  const found: Submodule[] = [];
  for (const { name, path } of entries) {
    const commit = await answer(repository, '--verify', '--quiet', `${parent}:${path}`);
    if (!commit) continue;
    const places = [top && join(top, path, '.git'), ...stores.map((store) => store && join(store, 'modules', name))];
    for (const place of places) {
      if (!place || !existsSync(place)) continue;
      // A snapshot of the working tree diverts the outer repository's objects and index.
      const { GIT_OBJECT_DIRECTORY: _objects, GIT_INDEX_FILE: _index, ...env } = repository.env ?? {};
      const inner = { ...repository, env: { ...env, GIT_DIR: place, GIT_WORK_TREE: join(place, '..') } };
      const common = await answer(inner, '--git-common-dir');
      if (!common || !(await answer(inner, '--verify', '--quiet', `${commit}^{commit}`))) continue;
      const ends = join(common, 'shallow');
      const shallow = existsSync(ends) ? (await readFile(ends, 'utf8')).split('\n').filter(Boolean) : [];
      const objects = join(common, 'objects');
      const partial = (await readdir(join(objects, 'pack')).catch(() => [])).some((file) => file.endsWith('.promisor'));
      found.push({ commit, objects, shallow, partial }, ...(await findSubmodules(inner, commit)));
      break;
    }
  }
  return found;
}
