import type { KubernetesOptions } from '../../../support/generated/types.ts';
import type { Driver } from '../../../support/seam/driver.ts';
import { remoteDriver } from '../../link/driver.ts';
import type { Dial } from '../../link/remote.ts';
import { store } from '../record.ts';

/** Keeps a sandbox's directory on its pod's volume, as on any other machine. */
export const insideDriver = (options: KubernetesOptions, dial: Dial): Driver =>
  remoteDriver({ name: 'kubernetes', dial }, { ...options, directory: store, loginShell: false });
