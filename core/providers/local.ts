import { hostCapabilities, plainCapabilities, providerHandle } from '../sandbox/provider.ts';
import { localDriver } from '../supervisor/local.ts';
import { localOptions } from '../support/generated/checks.ts';
import type { LocalOptions, Provider } from '../support/generated/types.ts';

/** Sandboxes as directories on this machine. It isolates nothing: commands can do all that the caller can. */
export const local = (options: LocalOptions = {}): Provider =>
  providerHandle('local', localOptions, options, localDriver, { ...plainCapabilities, ...hostCapabilities });
