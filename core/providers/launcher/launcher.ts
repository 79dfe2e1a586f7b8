import { launcherOptions } from '../../generated/checks.ts';
import type { LauncherOptions, Provider } from '../../generated/types.ts';
import type { Driver } from '../../sandbox/driver.ts';
import { providerHandle } from '../../sandbox/provider.ts';

async function launcherDriver(options: LauncherOptions): Promise<Driver> {
  const [{ remoteDriver }, { launcherDial }] = await Promise.all([import('../remote/driver.ts'), import('./dial.ts')]);
  const loginShell = options.loginShell ?? false;
  return remoteDriver({ name: 'launcher', dial: launcherDial(options) }, { ...options, loginShell });
}

/** Sandboxes as directories on any machine that a command gives stdio into. It never owns the machine. */
export const launcher = (options: LauncherOptions): Provider =>
  providerHandle('launcher', launcherOptions, options, launcherDriver);
