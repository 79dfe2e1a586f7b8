import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { KubernetesOptions } from '../../../support/generated/types.ts';
import type { Driver } from '../../../support/seam/driver.ts';
import { remoteDriver } from '../../link/driver.ts';
import type { Dial } from '../../link/remote.ts';
import { store } from '../record.ts';

function refuseIdleOptions({ cgroup, storage, maxTemplateBytes }: KubernetesOptions): void {
  const refuse = (field: string, reason: string): never => {
    throw new SandboxError('Unsupported', `\`${field}\` has no use in a pod, since ${reason}. Leave it out.`, {
      details: { field },
    });
  };
  if (cgroup !== undefined) refuse('cgroup', 'the cluster enforces `limits`');
  if (storage === 'layered') refuse('storage', 'there are no snapshots or forks to share files');
  if (maxTemplateBytes !== undefined) refuse('maxTemplateBytes', 'no template is stored');
}

/** Keeps a sandbox's directory on its pod's volume, as on any other machine. */
export function insideDriver(options: KubernetesOptions, dial: Dial): Driver {
  refuseIdleOptions(options);
  return remoteDriver({ name: 'kubernetes', dial }, { ...options, directory: store, loginShell: false });
}
