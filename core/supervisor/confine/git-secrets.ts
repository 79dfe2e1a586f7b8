import { basename, join } from 'node:path';
import { entriesOf } from '../store/paths.ts';
import { textOf } from './git-paths.ts';

const inUrl = String.raw`(?<=(?:https?|ftps?)://)[^/\s"]+@|(?<=://[^/\s:@]{1,200}):[^/\s"]+(?=@)|(?<=[?&]\w{0,20}token=)[^&\s"]+`;
const toLineEnd = String.raw`(?:\\\r?\n|[^\n])*`;
const secretKey = String.raw`[\w-]*(?:extraheader|token|pass|password|secret|api-?key)[ \t]*=`;
const inlineHelper = String.raw`helper[ \t]*=(?=${toLineEnd}(?:password|token)=)`;

/** Matches the credentials in git's configuration, such that the rest is still valid without them. Flags: `im`. */
export const credentialPattern = `${inUrl}|(?<=(?:^|\\])[ \\t]{0,40})(?:${secretKey}|${inlineHelper})${toLineEnd}`;

/** The directories of a repository, its worktrees and its submodules, whose names can have slashes. */
export function repositoriesIn(directory: string): string[] {
  const entries = entriesOf(directory);
  const isRepository = entries.some((entry) => entry.name === 'HEAD' && !entry.isDirectory());
  const inner = entries.filter(
    (entry) => entry.isDirectory() && (!isRepository || ['modules', 'worktrees'].includes(entry.name)),
  );
  return [...(isRepository ? [directory] : []), ...inner.flatMap(({ name }) => repositoriesIn(join(directory, name)))];
}

const filesUnder = (directory: string): string[] =>
  entriesOf(directory).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(directory, entry.name)) : join(directory, entry.name),
  );

function without(pattern: string, files: readonly string[]): [path: string, content: string][] {
  const expression = new RegExp(pattern, 'gim');
  return files.flatMap((file): [string, string][] => {
    const text = textOf(file);
    const rest = text.replace(expression, '');
    return rest === text ? [] : [[file, rest]];
  });
}

/** What a jail sees in place of git's files that hold credentials, by path. */
export function withoutCredentials(
  repositories: readonly string[],
  configs: readonly string[],
): Record<string, string> {
  const stores = repositories
    .flatMap((directory) => entriesOf(directory).map(({ name }) => join(directory, name)))
    .filter((path) => basename(path).includes('credential'));
  // `git pull <URL>` writes its arguments to the logs.
  const logs = repositories.flatMap((directory) => [
    join(directory, 'logs/HEAD'),
    ...filesUnder(join(directory, 'logs/refs')),
  ]);
  return Object.fromEntries([...without(inUrl, logs), ...without(credentialPattern, [...configs, ...stores])]);
}
