import { jailCapabilities, providerHandle } from '../sandbox/provider.ts';
import { launcherOptions } from '../support/generated/checks.ts';
import type { LauncherOptions, Provider } from '../support/generated/types.ts';
import type { Driver } from '../support/seam/driver.ts';

async function launcherDriver(options: LauncherOptions): Promise<Driver> {
  const [{ remoteDriver }, { launcherDial }] = await Promise.all([
    import('../places/link/driver.ts'),
    import('../places/launcher/dial.ts'),
  ]);
  const loginShell = options.loginShell ?? false;
  return remoteDriver({ name: 'launcher', dial: launcherDial(options) }, { ...options, loginShell });
}

/** Sandboxes as directories on any machine that a command gives stdio into. It never owns the machine. */
export const launcher = (options: LauncherOptions): Provider =>
  providerHandle(
    'launcher',
    launcherOptions,
    options,
    launcherDriver,
    options?.isolate ? jailCapabilities(options) : undefined,
  );
