import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { Err } from 'neverthrow';
import { messageOf } from '../../support/errors/convert.ts';
import { attempt, unwrap } from '../../support/errors/result.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Sandbox, SandboxRepositoryOptions, SourceDefinition } from '../../support/generated/types.ts';
import { safeName } from '../../support/safe-name.ts';
import { runGit } from '../git/run.ts';
import { stateDirectory } from '../layout.ts';
import { gitInside, type Inside, insideSupply } from './inside-supply.ts';
import makeLanding from './make-landing.sh.ts';
import type { Origin, Supply } from './origin.ts';

/** A bare repository to fetch into. It is kept, so that a later fetch brings only what is new. */
export async function landing(sandbox: Sandbox, name: string, format: string, signal?: AbortSignal): Promise<Inside> {
  const argv = ['sh', '-c', makeLanding, 'sandbay', stateDirectory(sandbox), `${name}.git`, randomUUID(), format];
  await unwrap(runGit(sandbox, { action: 'make a repository', argv, signal }));
  return { sandbox, path: `${stateDirectory(sandbox)}/fetched/${name}.git`, signal };
}

export const sandboxOrigin = ({ path, ...choices }: SandboxRepositoryOptions): Origin => ({
  name: safeName(`${path} in sandbox`),
  resolve: (sandbox, signal) =>
    attempt(() =>
      insideSupply({ sandbox, path: posix.resolve(sandbox.root, path), signal }, choices.ref ?? 'HEAD', choices),
    ),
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
    return insideSupply(repository, ref, { lfs: source.lfs });
  }
  return { name, resolve: (sandbox, signal) => attempt(() => supply(sandbox, signal)) };
}
