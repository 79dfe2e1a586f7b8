import { localOptions } from '../../generated/checks.ts';
import type { HostSettings, LocalOptions, Provider } from '../../generated/types.ts';
import type { Driver } from '../../sandbox/driver.ts';
import { providerHandle } from '../../sandbox/provider.ts';
import { directoryDriver } from '../directory/driver.ts';
import { baseEnvironment, hostEnvironment } from '../directory/environment.ts';
import { hostProgram } from '../directory/host-program.ts';

const localDriver = async (options: LocalOptions): Promise<Driver> =>
  directoryDriver(
    {
      name: 'local',
      capabilities: {},
      baseEnv: (sandbox) => baseEnvironment(sandbox, options.passEnv),
      command: async (sandbox, scratch) => {
        const settings: HostSettings = { root: sandbox.root, token: sandbox.token, scratch };
        const args = [await hostProgram(), JSON.stringify(settings)];
        return { program: process.execPath, args, env: hostEnvironment(sandbox) };
      },
    },
    options,
  );

/** Sandboxes as directories on this machine. It isolates nothing: commands can do all that the caller can. */
export const local = (options: LocalOptions = {}): Provider =>
  providerHandle('local', localOptions, options, localDriver);
