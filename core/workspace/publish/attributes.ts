import { terminated } from '../git/included.ts';
import type { Repository } from '../sources/git.ts';
import { must } from './tree.ts';

const why = 'its attributes cannot be read.';

export interface Entry {
  readonly mode: string;
  readonly id: string;
}

/** The same repository with another index. */
export const withIndex = (repository: Repository, file: string): Repository => ({
  ...repository,
  env: { ...repository.env, GIT_INDEX_FILE: file },
});

/** The regular files of the index, by path. Git filters nothing else. */
export async function filesOf(repository: Repository): Promise<Map<string, Entry>> {
  const listed = await must(repository, ['ls-files', '--stage', '-z'], why);
  const entries = [...listed.matchAll(/(\d+) (\w+) \d\t([^\0]+)\0/g)].filter(([, mode]) => mode?.startsWith('100'));
  return new Map(entries.map(([, mode = '', id = '', path = '']) => [path, { mode, id }]));
}

/** The value of an attribute for those of the paths that have one, by the rules of the index or of the working tree. */
export async function valuesOf(
  repository: Repository,
  attribute: string,
  paths: readonly string[],
  rules: 'index' | 'workingTree',
): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const args = ['check-attr', ...(rules === 'index' ? ['--cached'] : []), '-z', '--stdin', attribute];
  const answers = [...(await must(repository, args, why, terminated(paths))).matchAll(/([^\0]+)\0[^\0]+\0([^\0]*)\0/g)];
  const pairs = answers.map(([, path = '', value = '']) => [path, value] as const);
  return new Map(pairs.filter(([, value]) => !['', 'set', 'unset', 'unspecified'].includes(value)));
}
