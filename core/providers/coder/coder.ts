import { coderOptions } from '../../generated/checks.ts';
import type { CoderOptions, Provider } from '../../generated/types.ts';
import { plainCapabilities, providerHandle } from '../../sandbox/provider.ts';

/** Sandboxes in Coder workspaces: one that exists, or ones made from a template. It needs Coder's CLI. */
export const coder = (options: CoderOptions): Provider =>
  providerHandle('coder', coderOptions, options, async () => (await import('./driver.ts')).coderDriver(options), {
    ...plainCapabilities,
    ports: true,
  });
