import { hostCommandLine } from '../../machine/host/own-name.ts';
import { hostEnvironment } from '../../machine/host/start/environment.ts';
import { hostProgram } from '../../machine/host/start/program.ts';
import type { HostCommand } from '../../machine/host/start/socket.ts';
import type { HostSettings } from '../../support/generated/types.ts';
import { useSettings } from './last-use.ts';
import { logsOf, type StoredSandbox } from './store.ts';

/** Starts a host with no walls around it. Its use counts as that of `used`. */
export async function plainHostCommand(sandbox: StoredSandbox, scratch: string, used = sandbox): Promise<HostCommand> {
  const settings: HostSettings = {
    root: sandbox.root,
    token: sandbox.token,
    scratch,
    logs: logsOf(sandbox),
    ...useSettings(used),
  };
  return { ...hostCommandLine(await hostProgram(), JSON.stringify(settings)), env: hostEnvironment(sandbox) };
}
