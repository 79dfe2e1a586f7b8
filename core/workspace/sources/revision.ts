import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { attempt } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { type BundlePlan, listPresent, packListed, packWhole, planBundle } from './bundle.ts';
import {
  borrowing,
  type GitResult,
  git,
  gitFailure,
  gitIn,
  gitOutput,
  lines,
  parseConfig,
  type Repository,
  readConfig,
} from './git.ts';
import type { Facts, Revision } from './origin.ts';
import { promisorOf, withFilesOf } from './partial.ts';
import { findSubmodules } from './submodules.ts';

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

async function* bundleOf(repository: Repository, { partial }: Facts, plan: BundlePlan): AsyncGenerator<Uint8Array> {
  yield Buffer.from(plan.header);
  if (partial) yield* gitOutput(repository, packListed, gitOutput(repository, listPresent, plan.range));
  else yield* gitOutput(repository, packWhole, plan.range);
}

export async function resolveRevision(source: Repository, ref: string): Promise<Revision> {
  const questions = ['--show-object-format', '--is-shallow-repository', '--git-path', 'shallow'];
  const verify = ['--quiet', '--verify', '--end-of-options', `${ref}^{commit}`];
  const [result, config] = await Promise.all([
    git(source, ['rev-parse', '--path-format=absolute', ...questions, ...verify]),
    git(source, readConfig).then(parseConfig),
  ]);
  const [objectFormat = '', isShallow, ...rest] = lines(result.stdout);
  const commit = rest.pop() ?? '';
  // "^main" is a valid revision, but names no commit.
  if (result.exitCode !== 0 || commit.startsWith('^')) {
    throw await explain(source, ref, result.exitCode === 0 ? { ...result, exitCode: 1 } : result);
  }
  const promisor = promisorOf(config);
  const repository = promisor ? await withFilesOf(source, promisor, commit) : source;
  const submodules = await findSubmodules(repository, commit);
  // One pack holds the objects of the submodules too.
  const whole = borrowing(
    repository,
    submodules.map(({ objects }) => objects),
  );
  const shallow = isShallow === 'true' ? lines(await readFile(resolve(source.path, rest.join('\n')), 'utf8')) : [];
  const facts: Facts = {
    commit,
    objectFormat,
    shallow: [...shallow, ...submodules.flatMap((submodule) => submodule.shallow)],
    partial: promisor !== undefined || submodules.some(({ partial }) => partial),
    submodules: submodules.map((submodule) => submodule.commit),
    config,
  };
  return {
    ...facts,
    repository,
    bundle: (known, send, extra = []) =>
      attempt(() => planBundle(gitIn(whole), facts, known, extra)).andThen((plan) =>
        send(bundleOf(whole, facts, plan)),
      ),
  };
}
