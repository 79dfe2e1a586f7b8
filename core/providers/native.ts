import { hostCapabilities, providerHandle } from '../sandbox/provider.ts';
import { nativeOptions } from '../support/generated/checks.ts';
import type { NativeOptions, Provider } from '../support/generated/types.ts';

/** Sandboxes on this machine, each in a bubblewrap jail with no network. It needs Linux, and never falls back. */
export const native = (options: NativeOptions = {}): Provider =>
  providerHandle(
    'native',
    nativeOptions,
    options,
    async () => (await import('../supervisor/confine/driver.ts')).nativeDriver(options),
    {
      ...hostCapabilities,
      isolation: true,
      networkPolicy: true,
      brokering: true,
      snapshots: options?.root === undefined,
    },
  );
