import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { attempt } from '../../errors/result.ts';
import { SandboxError } from '../../errors/sandbox-error.ts';
import { type GitResult, git, gitFailure, gitOutput, type Repository } from './git.ts';
import type { Revision } from './origin.ts';
import { findSubmodules, withObjectsOf } from './submodules.ts';

const lines = (text: string): string[] => text.split('\n').filter(Boolean);

async function explain(repository: Repository, ref: string, result: GitResult): Promise<SandboxError> {
  const { path } = repository;
  const missing = (message: string): SandboxError => new SandboxError('NotFound', message, { details: { path, ref } });
  if (/not a git repository|cannot change to .*(No such file|Not a directory)/.test(result.stderr)) {
    return missing(`${path} is not a git repository. Give the path of one, or run \`git init\` there and commit.`);
  }
  if (result.exitCode !== 1) return gitFailure(repository, result);
  const { stdout: anyCommit } = await git(repository, ['rev-list', '--all', '--max-count=1']);
  return anyCommit === ''
    ? missing(`The repository at ${path} has no commits yet. Make one first.`)
    : missing(`The repository at ${path} has no branch, tag or commit ${JSON.stringify(ref)}. Check it, or fetch it.`);
}

/** Those of the commits that this repository has too. */
async function inCommon(repository: Repository, commits: readonly string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const result = await git(repository, ['cat-file', '--batch-check=%(objectname)'], `${commits.join('\n')}\n`);
  return lines(result.stdout).filter((line) => /^[0-9a-f]+$/.test(line));
}

// `git bundle create` takes only refs, and making one for the commit would write to the repository.
async function* bundleOf(repository: Repository, revision: Revision, common: string[]): AsyncGenerator<Uint8Array> {
  const { commit, objectFormat } = revision;
  const prerequisites = common.map((id) => `-${id}\n`).join('');
  yield Buffer.from(`# v3 git bundle\n@object-format=${objectFormat}\n${prerequisites}${commit} HEAD\n\n`);
  const ends = revision.shallow.map((id) => `--shallow ${id}`);
  const range = [...ends, commit, ...(revision.submodules ?? []), ...common.map((id) => `^${id}`)].join('\n');
  const pack = ['pack-objects', '--revs', '--thin', '--delta-base-offset', '--stdout', '--quiet'];
  yield* gitOutput(repository, pack, `${range}\n`);
}

export async function resolveRevision(repository: Repository, ref: string): Promise<Revision> {
  const facts = ['--show-object-format', '--is-shallow-repository', '--git-path', 'shallow'];
  const verify = ['--quiet', '--verify', '--end-of-options', `${ref}^{commit}`];
  const result = await git(repository, ['rev-parse', '--path-format=absolute', ...facts, ...verify]);
  const [objectFormat = '', isShallow, ...rest] = lines(result.stdout);
  const commit = rest.pop() ?? '';
  // "^main" is a valid revision, but names no commit.
  if (result.exitCode !== 0 || commit.startsWith('^')) {
    throw await explain(repository, ref, result.exitCode === 0 ? { ...result, exitCode: 1 } : result);
  }
  const shallowFile = resolve(repository.path, rest.join('\n'));
  const submodules = await findSubmodules(repository, commit);
  const whole = withObjectsOf(repository, submodules);
  const shallow = isShallow === 'true' ? lines(await readFile(shallowFile, 'utf8')) : [];
  const revision: Revision = {
    commit,
    objectFormat,
    shallow: [...shallow, ...submodules.flatMap((submodule) => submodule.shallow)],
    submodules: submodules.map((submodule) => submodule.commit),
    bundle: (known, send) =>
      attempt(() => inCommon(whole, known)).andThen((common) => send(bundleOf(whole, revision, common))),
  };
  return revision;
}
