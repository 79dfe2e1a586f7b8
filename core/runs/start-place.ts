import { posix } from 'node:path';
import { err, ok } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Sandbox } from '../support/generated/types.ts';
import { own } from '../support/own-command.ts';
import script from './start-place.sh.ts';

export interface StartPlace {
  readonly cwd: string;
  readonly env: Record<string, string>;
}

const missing = 3;

/**
 * Where a program starts in a checkout, and its variables. The nearest `.venv` is active, as it would be in the
 * user's own shell: an agent that calls `pytest` cannot know to look there.
 */
export function startPlace(
  sandbox: Sandbox,
  top: string,
  subfolder: string,
  env: Record<string, string>,
): Fallible<StartPlace> {
  const cwd = posix.join(top, subfolder);
  const argv = ['/bin/sh', '-c', script, 'sandbay', top, cwd, `${missing}`];
  return sandbox.exec(own({ argv })).andThen(({ exitCode, stdout }) => {
    if (exitCode === missing) {
      const message = `The checkout has no folder ${JSON.stringify(subfolder)} to start in. Commit its files, add --dirty, or start from the top of the repository.`;
      return err(new SandboxError('NotFound', message));
    }
    const [venv, path] = stdout.split('\0');
    const active = venv ? { VIRTUAL_ENV: venv, PATH: `${venv}/bin:${env.PATH ?? path}` } : undefined;
    return ok({ cwd, env: { ...env, ...active } });
  });
}
