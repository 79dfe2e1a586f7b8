import { providerHandle } from '../sandbox/provider.ts';
import { containerOptions } from '../support/generated/checks.ts';
import type { ContainerOptions, Provider } from '../support/generated/types.ts';

/** Sandboxes as containers of Docker or Podman, one each, with no mounts and a network that is denied by default. */
export const container = (options: ContainerOptions = {}): Provider =>
  providerHandle(
    'container',
    containerOptions,
    options,
    async () => (await import('../places/container/driver.ts')).containerDriver(options),
    { isolation: true, transparentNetwork: false, snapshots: true },
  );
