import { jailCapabilities, plainCapabilities, providerHandle } from '../sandbox/provider.ts';
import { coderOptions } from '../support/generated/checks.ts';
import type { CoderOptions, KnownCapabilities, Provider } from '../support/generated/types.ts';

function known(options: CoderOptions): KnownCapabilities {
  if (!options?.isolate) return { ...plainCapabilities, ports: true };
  const jail = jailCapabilities({ root: options.defaultWorkingDirectory });
  // A copy stays in its workspace, so that must be the one of every sandbox.
  return typeof options.workspace === 'string' ? jail : { ...jail, snapshots: false };
}

/** Sandboxes in Coder workspaces: one that exists, or ones made from a template. It needs Coder's CLI. */
export const coder = (options: CoderOptions): Provider =>
  providerHandle(
    'coder',
    coderOptions,
    options,
    async () => (await import('../places/coder/driver.ts')).coderDriver(options),
    known(options),
  );
