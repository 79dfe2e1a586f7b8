import { jailCapabilities, providerHandle } from '../sandbox/provider.ts';
import { namedVariables } from '../support/caller/variables.ts';
import { nativeOptions } from '../support/generated/checks.ts';
import type { NativeOptions, Provider } from '../support/generated/types.ts';
import type { Driver } from '../support/seam/driver.ts';

async function load(options: NativeOptions): Promise<Driver> {
  const { jailDriver } = await import('../supervisor/confine/driver.ts');
  return jailDriver({ ...options, name: 'native', passed: namedVariables(options.passEnv) });
}

/** Sandboxes on this machine, each in a bubblewrap jail with no network. It needs Linux, and never falls back. */
export const native = (options: NativeOptions = {}): Provider =>
  providerHandle('native', nativeOptions, options, load, jailCapabilities(options));
