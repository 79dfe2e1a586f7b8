import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { anySignal } from '../../support/async/signals.ts';
import { cacheDirectory } from '../../support/caller/directories.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import { safeName } from '../../support/safe-name.ts';
import { borrowing, type Config, commonDirectory, git, gitIn, type Repository, type RunGit } from './git.ts';
import type { Ref } from './names.ts';
import { gitWith } from './remote/access.ts';
import { quietFetch } from './remote/refs.ts';

/** The remote that a partial clone gets its missing objects from. Any other repository has none. */
export function promisorOf(config: Config): string | undefined {
  const key = [...config].find(([name, value]) => name.endsWith('.promisor') && value !== 'false')?.[0];
  return key?.slice('remote.'.length, -'.promisor'.length) ?? config.get('extensions.partialclone');
}

/** Where objects go that were fetched for a partial clone, which is itself only read. */
export const fetchedObjects = (objects: string): string => join(cacheDirectory(), `${safeName(objects)}.objects`);

/** The trees and blobs of these commits that are not there. */
export async function missingFiles(run: RunGit, commits: readonly string[]): Promise<string[]> {
  const { stdout } = await run(['rev-list', '--objects', '--no-walk', '--missing=print', '--quiet', ...commits]);
  return stdout.match(/(?<=^\?)\w+$/gm) ?? [];
}

export const incomplete = (path: string, commit: string, said: string): SandboxError =>
  new SandboxError(
    'WorkspaceFailed',
    `${path} is a partial clone that lacks files of the commit ${commit}, and they cannot be fetched. Reach its remote, or check that commit out there once.\n${said}`.trim(),
    { details: { step: 'fetch', path, stderr: said } },
  );

/** Gives what git said if some are still missing. Each round brings the trees that name the next round's blobs. */
async function fetchFiles(repository: Repository, remote: string, commits: string[]): Promise<string | undefined> {
  const objects = join(await commonDirectory(repository), 'objects');
  const { path, signal } = repository;
  const diverted = borrowing({ path, signal, env: { GIT_OBJECT_DIRECTORY: fetchedObjects(objects) } }, [objects]);
  const fetch = ['-c', 'fetch.negotiationAlgorithm=noop', ...quietFetch, '--filter=blob:none', '--stdin', '--', remote];
  for (let before = '', said = ''; ; ) {
    const missing = (await missingFiles(gitIn(repository), commits)).sort().join('\n');
    checkAborted(signal);
    if (!missing) return undefined;
    if (missing === before) return said;
    before = missing;
    said = (await gitWith(diverted, { url: remote })(fetch, `${missing}\n`)).stderr;
  }
}

/** The partial clone, able to read every file of the commit. */
export async function withFilesOf(source: Repository, remote: string, commit: string): Promise<Repository> {
  const fetched = fetchedObjects(join(await commonDirectory(source), 'objects'));
  await mkdir(fetched, { recursive: true, mode: 0o700 });
  const repository = borrowing(source, [fetched]);
  const said = await fetchFiles(repository, remote, [commit]);
  if (said !== undefined) throw incomplete(source.path, commit, said);
  return repository;
}

const optionalFetchMs = 30_000;

/** Tries for what `git diff main` and `git diff main...` need. A session opens without it. */
export async function fetchForDiffs(
  repository: Repository,
  remote: string,
  commit: string,
  refs: readonly Ref[],
): Promise<void> {
  const tips = new Set(refs.filter(({ name }) => !name.startsWith('refs/tags/')).map(({ id }) => id));
  if (tips.size === 0) return;
  for (const id of [...tips]) tips.add((await git(repository, ['merge-base', commit, id])).stdout || id);
  const signal = anySignal(AbortSignal.timeout(optionalFetchMs), repository.signal);
  await fetchFiles({ ...repository, signal }, remote, [...tips]).catch(() => checkAborted(repository.signal));
}
