import type { Rows } from '../../../machine/shell/account.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { ResourceLimits } from '../../../support/generated/types.ts';
import { withOwnShare } from '../engine/run-arguments.ts';

// An engine takes the flags even where it cannot honour them, so the kernel is asked, before any command has run.

export const canLimit = (rows: Rows): boolean => ['memory', 'cpu', 'pids'].every((kind) => rows(kind).length > 0);

export const cannotLimit = (why: string): SandboxError =>
  new SandboxError(
    'Unsupported',
    `The engine cannot enforce \`limits\`: ${why}\nIt needs cgroup v2, with the memory, cpu and pids controllers delegated to it. Mend that, or leave the limits out.`,
    { details: { capability: 'limits' } },
  );

export function requireLimits(rows: Rows, asked: ResourceLimits): void {
  const { memoryMb, cpus, processes } = withOwnShare(asked);
  const [quota, period] = (rows('cpu')[0] ?? '').split(' ').map(Number);
  const holds =
    (!memoryMb || Number(rows('memory')[0]) <= memoryMb * 2 ** 20) &&
    (!cpus || Number(quota) / Number(period) <= cpus + 0.001) &&
    (!processes || Number(rows('pids')[0]) <= processes);
  if (!holds) throw cannotLimit('it started the container without them.');
}
