import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Dial } from '../link/remote.ts';
import { Cli } from './cli.ts';
import { dialAgent } from './dial.ts';
import { parseName } from './names.ts';
import { findWorkspace } from './obtain.ts';

const readyTimeoutMs = 30_000;

/** A way into a workspace that is running already, for `doctor`. It starts nothing. */
export function runningWorkspaceDial(name: string): Dial {
  return async (signal) => {
    const cli = new Cli({ workspace: name });
    const workspace = await findWorkspace(cli, parseName(name), signal);
    if (workspace === undefined)
      throw new SandboxError('NotFound', `No Coder workspace is named "${name}". \`coder list\` shows yours.`);
    const address = await workspace.wake({ mayStart: false, script: 'anything', timeoutMs: readyTimeoutMs, signal });
    return dialAgent(cli, address, { readyTimeoutMs }, signal);
  };
}
