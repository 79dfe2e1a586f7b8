import { checkAborted, SandboxError } from '../../errors/sandbox-error.ts';
import { Runner } from '../../shell/channel/runner.ts';
import type { Shell } from '../../shell/shell.ts';

const script = 'cd -P "$1" || exit; printf %s "$PWD"';

/** Shows that a machine runs scripts, and gives the real path of `root`, or of where they start. */
export async function firstContact(name: string, shell: Shell, root?: string, signal?: AbortSignal): Promise<string> {
  const action = `enter ${root ?? 'the working directory'} on the ${name} machine`;
  const runner = new Runner(shell, new AbortController().signal);
  return runner.run({ action, script, args: [root ?? '.'], signal }).catch((error) => {
    checkAborted(signal);
    if (error.code !== 'ConnectionLost') throw error;
    const said = error.cause instanceof Error ? error.cause.message : (error.cause ?? 'it ended without a word');
    throw new SandboxError('Unavailable', `The ${name} machine gave no POSIX sh: ${said}`, { cause: error });
  });
}
