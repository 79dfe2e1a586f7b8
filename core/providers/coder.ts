import { plainCapabilities, providerHandle } from '../sandbox/provider.ts';
import { coderOptions } from '../support/generated/checks.ts';
import type { CoderOptions, Provider } from '../support/generated/types.ts';

/** Sandboxes in Coder workspaces: one that exists, or ones made from a template. It needs Coder's CLI. */
export const coder = (options: CoderOptions): Provider =>
  providerHandle(
    'coder',
    coderOptions,
    options,
    async () => (await import('../places/coder/driver.ts')).coderDriver(options),
    {
      ...plainCapabilities,
      ports: true,
    },
  );
