import { localOptions } from '../../generated/checks.ts';
import type { LocalOptions, Provider } from '../../generated/types.ts';
import type { Driver } from '../../sandbox/driver.ts';
import { hostCapabilities, plainCapabilities, providerHandle } from '../../sandbox/provider.ts';
import { directoryDriver } from '../directory/driver.ts';
import { baseEnvironment } from '../directory/environment.ts';
import { plainHostCommand } from '../directory/host-program.ts';
import { makeShortPaths, shortPath } from '../directory/short-paths.ts';
import type { StoredSandbox } from '../directory/store.ts';
import { isOnPath, namedBy } from '../directory/toolchains/managers.ts';
import { toolchainVariables } from '../directory/toolchains/variables.ts';

/** Java takes the home from the account, not from HOME. `JAVA_TOOL_OPTIONS` would make every JVM print a notice. */
const javaHome = (sandbox: StoredSandbox): Record<string, string> =>
  namedBy('JAVA_HOME') || isOnPath('java')
    ? { MAVEN_OPTS: `-Duser.home=${shortPath(sandbox, 'home')}`, GRADLE_USER_HOME: `${sandbox.home}/.gradle` }
    : {};

const localDriver = async (options: LocalOptions): Promise<Driver> =>
  directoryDriver(
    {
      name: 'local',
      capabilities: {},
      baseEnv: (sandbox) =>
        baseEnvironment(sandbox, options.passEnv, { ...toolchainVariables(sandbox), ...javaHome(sandbox) }),
      reached: makeShortPaths,
      command: plainHostCommand,
    },
    options,
  );

/** Sandboxes as directories on this machine. It isolates nothing: commands can do all that the caller can. */
export const local = (options: LocalOptions = {}): Provider =>
  providerHandle('local', localOptions, options, localDriver, { ...plainCapabilities, ...hostCapabilities });
