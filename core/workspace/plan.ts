import { posix } from 'node:path';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { RepositoryOptions, WorkspaceOptions } from '../support/generated/types.ts';
import { invalidInput } from '../support/validation/explain.ts';
import { loadOrigin, type Origin } from './sources/origin.ts';

/** One repository that a workspace checks out. */
export interface Planned extends Omit<RepositoryOptions, 'source'> {
  /** Its name, and its directory in the session's. */
  readonly key: string;
  readonly origin: Origin;
}

const clash = (problem: string): SandboxError =>
  new SandboxError('InvalidInput', `createWorkspace: ${problem}`, { details: { field: 'repositories' } });

// Some file systems ignore letter case and the form of accents.
const folded = (path: string): string => posix.join(path.normalize('NFC').toLowerCase(), '/');
const overlap = (one: string, other: string): boolean =>
  folded(one).startsWith(folded(other)) || folded(other).startsWith(folded(one));

function checkKey(key: string): void {
  if (key.split('/').every((part) => !/^(\.{0,2}|\.git)$|[\p{Cc}\\]/iu.test(part))) return;
  const expected = 'an object in which each key is a relative path such as "services/api", without ".", ".." or ".git"';
  throw invalidInput('createWorkspace', { path: ['repositories'], expected, actual: key });
}

function checkPair(one: Planned, other: Planned): void {
  const both = `the repositories ${JSON.stringify(one.key)} and ${JSON.stringify(other.key)}`;
  if (overlap(one.key, other.key)) throw clash(`${both} overlap. Give each a directory outside the other’s.`);
  if (one.origin.name === other.origin.name)
    throw clash(`${both} have the same source. A session checks each out once.`);
  if (one.repositoryPath && other.repositoryPath && overlap(one.repositoryPath, other.repositoryPath)) {
    throw clash(`${both} overlap in \`repositoryPath\`. Give each a bare copy of its own.`);
  }
}

/** Loads the sources, and throws if they cannot stand side by side. */
export async function plan({ source, repositories = {}, repositoryPath }: WorkspaceOptions): Promise<Planned[]> {
  if (source) return [{ key: '.', origin: await loadOrigin(source), repositoryPath }];
  if (repositoryPath !== undefined) throw clash('with `repositories`, `repositoryPath` belongs to each of them.');
  const planned: Planned[] = [];
  for (const [key, value] of Object.entries(repositories)) {
    checkKey(key);
    const { source: own, ...options } = 'source' in value ? value : { source: value };
    const next = { ...options, key, origin: await loadOrigin(own) };
    for (const earlier of planned) checkPair(earlier, next);
    planned.push(next);
  }
  if (planned.length === 0) throw clash('`repositories` is empty. Give at least one.');
  return planned;
}
