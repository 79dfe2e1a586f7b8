import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { Err } from 'neverthrow';
import { own } from '../../approvals/own.ts';
import { messageOf } from '../../errors/convert.ts';
import { attempt, unwrap } from '../../errors/result.ts';
import { checkAborted, SandboxError } from '../../errors/sandbox-error.ts';
import type { Sandbox, SandboxRepositoryOptions, SourceDefinition } from '../../generated/types.ts';
import { runGit } from '../../git/run.ts';
import { safeName } from '../../sandbox/safe-name.ts';
import { stateDirectory } from '../layout.ts';
import { runStep } from '../step.ts';
import { type LfsChoice, type RunGit, refuseLfs } from './lfs.ts';
import type { Origin, Supply } from './origin.ts';

/** A repository in a sandbox, for the length of one call. */
export interface Inside {
  readonly sandbox: Sandbox;
  readonly path: string;
  readonly signal: AbortSignal | undefined;
}

// A mounted repository often belongs to another user.
const settings = ['-c', 'safe.directory=*', '-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];

export const gitInside =
  ({ sandbox, path, signal }: Inside): RunGit =>
  (args) => {
    const env = {
      LC_ALL: 'C',
      GIT_TERMINAL_PROMPT: '0',
      GIT_NO_LAZY_FETCH: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_CEILING_DIRECTORIES: posix.dirname(sandbox.root),
    };
    return unwrap(sandbox.exec(own({ argv: ['git', '-C', path, ...settings, ...args], env, signal })));
  };

const writeBundle = String.raw`
isolate
export GIT_NO_LAZY_FETCH=1
from=$1 format=$2 file=$3
shift 3
reading() { git --git-dir="$from" "$@"; }
printf '%s\n' "$@" | reading cat-file --batch-check='-%(objectname)' | sed -n '/^-/p' >"$scratch"
{
  printf '# v3 git bundle\n@object-format=%s\n' "$format"
  cat "$scratch"
  printf '%s HEAD\n\n' "$base"
  { echo "$base"; tr - ^ <"$scratch"; } | reading pack-objects --revs --thin --delta-base-offset --stdout --quiet
} >"$file"
`;

export async function insideSupply(repository: Inside, ref: string, lfs: LfsChoice): Promise<Supply> {
  const { sandbox, path, signal } = repository;
  const run = gitInside(repository);
  const facts = ['--path-format=absolute', '--show-object-format', '--is-shallow-repository', '--git-common-dir'];
  const found = await run(['rev-parse', ...facts, '--quiet', '--verify', '--end-of-options', `${ref}^{commit}`]);
  const [objectFormat = '', isShallow, gitDirectory = '', commit = ''] = found.stdout.split('\n');
  if (found.exitCode !== 0 || commit.startsWith('^')) {
    const isEmpty = (await run(['rev-list', '--all', '--max-count=1'])).stdout === '';
    const lack = isEmpty ? 'it has no commits yet' : `it has no branch, tag or commit ${JSON.stringify(ref)}`;
    const message = `Cannot read the repository at ${path} in sandbox ${sandbox.id}: ${found.stderr.trim() || lack}. Check \`path\` and \`ref\`.`;
    throw new SandboxError('NotFound', message, { details: { path, ref } });
  }
  const cut =
    isShallow === 'true' ? await unwrap(sandbox.readFile({ path: `${gitDirectory}/shallow`, signal })) : undefined;
  return {
    commit,
    objectFormat,
    shallow: new TextDecoder().decode(cut).split('\n').filter(Boolean),
    send: (session, known, file) =>
      attempt(() => refuseLfs(run, commit, lfs)).andThen(() =>
        runStep(session, {
          name: 'fetch',
          script: writeBundle,
          args: [gitDirectory, objectFormat, file, ...known],
          signal,
        }),
      ),
  };
}

// Built aside and renamed, so that of several callers at once none sees half a repository.
const makeLanding = `
set -eu
[ ! -d "$1/fetched/$2" ] || exit 0
mkdir -p "$1/fetched"
[ -s "$1/.gitignore" ] || echo '*' >"$1/.gitignore"
git init -q --bare --template= --object-format="$4" "$1/tmp/$3/$2"
mv "$1/tmp/$3/$2" "$1/fetched/" || [ -d "$1/fetched/$2" ]
rm -rf "$1/tmp/$3"
`;

/** A bare repository to fetch into. It is kept, so that a later fetch brings only what is new. */
export async function landing(sandbox: Sandbox, name: string, format: string, signal?: AbortSignal): Promise<Inside> {
  const argv = ['sh', '-c', makeLanding, 'sandbay', stateDirectory(sandbox), `${name}.git`, randomUUID(), format];
  await unwrap(runGit(sandbox, { action: 'make a repository', argv, signal }));
  return { sandbox, path: `${stateDirectory(sandbox)}/fetched/${name}.git`, signal };
}

export const sandboxOrigin = ({ path, ref = 'HEAD', lfs }: SandboxRepositoryOptions): Origin => ({
  name: safeName(`${path} in sandbox`),
  resolve: (sandbox, signal) =>
    attempt(() => insideSupply({ sandbox, path: posix.resolve(sandbox.root, path), signal }, ref, lfs)),
});

export function definedOrigin(source: SourceDefinition): Origin {
  const name = safeName(`${source.name} defined`);
  async function supply(sandbox: Sandbox, signal: AbortSignal | undefined): Promise<Supply> {
    const repository = await landing(sandbox, name, 'sha1', signal);
    const ref = `refs/sandbay/v1/${randomUUID()}`;
    try {
      const outcome = await source.fetch({ sandbox, gitDirectory: repository.path, ref, signal });
      if (outcome instanceof Err) throw outcome.error;
      const { exitCode } = await gitInside(repository)(['rev-parse', '--verify', `${ref}^{commit}`]);
      if (exitCode !== 0) throw new Error('it did not point `ref` at a commit in `gitDirectory`.');
    } catch (cause) {
      checkAborted(signal);
      const message = `The \`fetch\` of source ${JSON.stringify(source.name)} failed: ${messageOf(cause)}`;
      throw new SandboxError('WorkspaceFailed', message, { cause, details: { step: 'fetch' } });
    }
    return insideSupply(repository, ref, source.lfs);
  }
  return { name, resolve: (sandbox, signal) => attempt(() => supply(sandbox, signal)) };
}
