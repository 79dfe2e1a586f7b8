import { hostCapabilities, plainCapabilities, providerHandle } from '../sandbox/provider.ts';
import { directoryDriver } from '../supervisor/store/driver.ts';
import { baseEnvironment } from '../supervisor/store/environment.ts';
import { plainHostCommand } from '../supervisor/store/plain-host.ts';
import { makeShortPaths, shortPath } from '../supervisor/store/short-paths.ts';
import type { StoredSandbox } from '../supervisor/store/store.ts';
import { isOnPath, namedBy } from '../supervisor/toolchains/managers.ts';
import { toolchainVariables } from '../supervisor/toolchains/variables.ts';
import { localOptions } from '../support/generated/checks.ts';
import type { LocalOptions, Provider } from '../support/generated/types.ts';
import type { Driver } from '../support/seam/driver.ts';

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
