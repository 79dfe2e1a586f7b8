import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { ResourceLimits } from '../support/generated/types.ts';

/** Limits that name no figure are none. */
export const askedLimits = (limits: ResourceLimits | undefined): ResourceLimits | undefined =>
  Object.values(limits ?? {}).some((figure) => figure !== undefined) ? limits : undefined;

export const cannotLimit = (provider: string): SandboxError =>
  new SandboxError(
    'Unsupported',
    `This \`${provider}\` cannot enforce \`limits\`. Use a jail on Linux with cgroup v2, such as \`native\` or \`ssh\` with \`isolate\`, or leave the limits out.`,
    { details: { capability: 'limits' } },
  );
