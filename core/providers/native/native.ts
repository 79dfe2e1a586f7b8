import { nativeOptions } from '../../generated/checks.ts';
import type { NativeOptions, Provider } from '../../generated/types.ts';
import { hostCapabilities, providerHandle } from '../../sandbox/provider.ts';

/** Sandboxes on this machine, each in a bubblewrap jail with no network. It needs Linux, and never falls back. */
export const native = (options: NativeOptions = {}): Provider =>
  providerHandle('native', nativeOptions, options, async () => (await import('./driver.ts')).nativeDriver(options), {
    ...hostCapabilities,
    isolation: true,
    networkPolicy: true,
    brokering: true,
    snapshots: options?.root === undefined,
  });
