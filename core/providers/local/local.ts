import { localOptions } from '../../generated/checks.ts';
import type { LocalOptions, Provider } from '../../generated/types.ts';
import type { Driver } from '../../sandbox/driver.ts';
import { hostCapabilities, plainCapabilities, providerHandle } from '../../sandbox/provider.ts';
import { directoryDriver } from '../directory/driver.ts';
import { baseEnvironment } from '../directory/environment.ts';
import { plainHostCommand } from '../directory/host-program.ts';

const localDriver = async (options: LocalOptions): Promise<Driver> =>
  directoryDriver(
    {
      name: 'local',
      capabilities: {},
      baseEnv: (sandbox) => baseEnvironment(sandbox, options.passEnv),
      command: plainHostCommand,
    },
    options,
  );

/** Sandboxes as directories on this machine. It isolates nothing: commands can do all that the caller can. */
export const local = (options: LocalOptions = {}): Provider =>
  providerHandle('local', localOptions, options, localDriver, { ...plainCapabilities, ...hostCapabilities });
