import { Runner } from '../../machine/shell/channel/runner.ts';
import type { Shell } from '../../machine/shell/shell.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import script from './first-contact.sh.ts';

interface Contact {
  /** The real path of the root, or of where scripts start. */
  readonly root: string;
  /** Which of the tools that run a command are missing. */
  readonly lacking: readonly string[];
}

/** Shows that a machine runs scripts. */
export async function firstContact(name: string, shell: Shell, root?: string, signal?: AbortSignal): Promise<Contact> {
  const action = `enter ${root ?? 'the working directory'} on the ${name} machine`;
  const runner = new Runner(shell, new AbortController().signal);
  const output = await runner.run({ action, script, args: [root ?? '.'], signal }).catch((error) => {
    checkAborted(signal);
    if (error.code !== 'ConnectionLost') throw error;
    const said = error.cause instanceof Error ? error.cause.message : (error.cause ?? 'it ended without a word');
    throw new SandboxError('Unavailable', `The ${name} machine gave no POSIX sh: ${said}`, { cause: error });
  });
  const [tools = '', ...path] = output.split(':');
  return { root: path.join(':'), lacking: tools.split(' ').filter(Boolean) };
}
