import type { Repository } from '../sources/git.ts';
import type { ExactGit } from './exact.ts';

/** The commit with another tree and parents. If those are its own, it keeps its id and its signature. */
export async function rewrite(
  exact: ExactGit,
  repository: Repository,
  id: string,
  tree: string,
  parents: readonly string[],
): Promise<string> {
  const text = (await exact.run(repository, ['cat-file', '--batch'], `${id}\n`)).replace(/^.*\n/, '');
  const links = `tree ${tree}\n${parents.map((parent) => `parent ${parent}\n`).join('')}`;
  if (text.startsWith(`${links}author `)) return id;
  const end = `${text}\n`.indexOf('\n\n');
  const headers = text
    .slice(0, end)
    .split('\n')
    .filter((line) => /^(author|committer|encoding) /.test(line));
  return exact.run(
    repository,
    ['hash-object', '-t', 'commit', '-w', '--stdin'],
    links + headers.join('\n') + text.slice(end),
  );
}
