import { nativeOptions } from '../../generated/checks.ts';
import type { NativeOptions, Provider } from '../../generated/types.ts';
import { providerHandle } from '../../sandbox/provider.ts';

/** Sandboxes on this machine, each in a bubblewrap jail with no network. It needs Linux, and never falls back. */
export const native = (options: NativeOptions = {}): Provider =>
  providerHandle('native', nativeOptions, options, async () => (await import('./driver.ts')).nativeDriver(options), {
    hasNetworkPolicy: true,
    hasSnapshots: options?.root === undefined,
  });
