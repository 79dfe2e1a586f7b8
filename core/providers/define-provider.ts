import { plainCapabilities, providerHandle } from '../sandbox/provider.ts';
import { providerDefinition } from '../support/generated/checks.ts';
import type { Provider, ProviderDefinition } from '../support/generated/types.ts';
import type { Driver } from '../support/seam/driver.ts';

/** A provider of your own: the life of a machine, and a way to start a process on it. */
export function defineProvider(definition: ProviderDefinition): Provider {
  const { isolation = false, networkPolicy = false, brokering = false, ports } = definition?.capabilities ?? {};
  const known = { ...plainCapabilities, isolation, networkPolicy, brokering, ...(ports && { ports }) };
  let driver: Promise<Driver> | undefined;
  const load = async (): Promise<Driver> =>
    (await import('../places/custom/defined.ts')).definedDriver(definition, known);
  const name = typeof definition?.name === 'string' ? definition.name : 'defineProvider';
  return providerHandle(name, providerDefinition, definition, () => (driver ??= load()), known);
}
