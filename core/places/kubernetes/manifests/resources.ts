import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { ResourceLimits } from '../../../support/generated/types.ts';
import type { Fields } from './merge.ts';

/** The pod's limit covers Sandbay's supervisor and host too, and with a jail its gateway. */
const ownMemoryMb = { plain: 128, isolated: 192 };

/** Requests equal limits, so that the scheduler keeps room for all that a sandbox may take. */
export function resourcesOf({ memoryMb, cpus, processes }: ResourceLimits = {}, isolate = false): Fields | undefined {
  if (processes !== undefined) {
    const message =
      'Kubernetes cannot limit the processes of one pod. Leave `limits.processes` out, and set `podPidsLimit` on the nodes.';
    throw new SandboxError('Unsupported', message, { details: { field: 'limits.processes' } });
  }
  if (memoryMb === undefined && cpus === undefined) return undefined;
  const amounts = {
    ...(memoryMb && { memory: `${memoryMb + ownMemoryMb[isolate ? 'isolated' : 'plain']}Mi` }),
    ...(cpus && { cpu: `${Math.round(cpus * 1000)}m` }),
  };
  return { requests: amounts, limits: amounts };
}
