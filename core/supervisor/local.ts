import { namedVariables } from '../support/caller/variables.ts';
import type { LocalOptions } from '../support/generated/types.ts';
import type { Driver } from '../support/seam/driver.ts';
import { directoryDriver } from './store/driver.ts';
import { baseEnvironment } from './store/environment.ts';
import { plainHostCommand } from './store/plain-host.ts';
import { makeShortPaths, shortPath } from './store/short-paths.ts';
import type { StoredSandbox } from './store/store.ts';
import { isOnPath, namedBy } from './toolchains/managers.ts';
import { toolchainVariables } from './toolchains/variables.ts';

/** Java takes the home from the account, not from HOME. `JAVA_TOOL_OPTIONS` would make every JVM print a notice. */
const javaHome = (sandbox: StoredSandbox): Record<string, string> =>
  namedBy('JAVA_HOME') || isOnPath('java')
    ? { MAVEN_OPTS: `-Duser.home=${shortPath(sandbox, 'home')}`, GRADLE_USER_HOME: `${sandbox.home}/.gradle` }
    : {};

export const localDriver = async (options: LocalOptions): Promise<Driver> =>
  directoryDriver(
    {
      name: 'local',
      baseEnv: (sandbox) =>
        baseEnvironment(sandbox, namedVariables(options.passEnv), {
          ...toolchainVariables(sandbox),
          ...javaHome(sandbox),
        }),
      reached: makeShortPaths,
      command: plainHostCommand,
    },
    options,
  );
