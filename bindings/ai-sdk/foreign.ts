import type { Sandbox } from '../../core/index.ts';
import { checkoutSandbox } from '../../core/shell/checkout-sandbox.ts';
import { type Shell, tool } from '../../core/shell/shell.ts';
import type { HarnessSession } from './framework.ts';
import { stateOf } from './session.ts';

/** Anyone's session as a sandbox for workspaces. Stopping it never stops the session. */
export async function fromHarnessSession(session: HarnessSession): Promise<Sandbox> {
  const own = stateOf(session);
  if (own) return own.sandbox;
  const shell: Shell = {
    run: (command) => session.run({ command }),
    read: (path) => session.readFile({ path }),
    write: (path, content) => session.writeFile({ path, content }),
  };
  const root = (await tool(shell, 'find the working directory', 'pwd')).replace(/\n$/, '');
  return checkoutSandbox(shell, 'ai-sdk', 'id' in session ? String(session.id) : root, root);
}
