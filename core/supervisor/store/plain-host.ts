import { hostCommandLine } from '../../machine/host/own-name.ts';
import { hostEnvironment } from '../../machine/host/start/environment.ts';
import { hostProgram } from '../../machine/host/start/program.ts';
import type { HostCommand } from '../../machine/host/start/socket.ts';
import type { HostSettings } from '../../support/generated/types.ts';
import { logsOf, type StoredSandbox } from './store.ts';

/** Starts a host with no walls around it. */
export async function plainHostCommand(sandbox: StoredSandbox, scratch: string): Promise<HostCommand> {
  const settings: HostSettings = { root: sandbox.root, token: sandbox.token, scratch, logs: logsOf(sandbox) };
  return { ...hostCommandLine(await hostProgram(), JSON.stringify(settings)), env: hostEnvironment(sandbox) };
}
