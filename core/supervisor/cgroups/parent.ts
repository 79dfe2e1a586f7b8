import { constants, existsSync, readFileSync, realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { IsolationProblem, ResourceLimits } from '../../support/generated/types.ts';
import { isWithin } from '../../support/paths.ts';
import { mayAccess, trustedProgram } from '../confine/paths.ts';

// All of this only reads a few of the kernel's files, so every start of a jail can afford it.

/** Where a sandbox's group is made: in a delegated group, or in the scope that a command runs its arguments in. */
export type Parent = { readonly group: string } | { readonly scope: readonly string[] };

const cgroupRoot = '/sys/fs/cgroup';

const controllerOf = { memoryMb: 'memory', cpus: 'cpu', processes: 'pids' } as const;
const everyLimit: ResourceLimits = { memoryMb: 1, cpus: 1, processes: 1 };

export const controllersFor = (limits: ResourceLimits): string[] =>
  (['memoryMb', 'cpus', 'processes'] as const).flatMap((name) =>
    limits[name] === undefined ? [] : controllerOf[name],
  );

function read(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

const isWritable = (path: string): boolean => mayAccess(path, constants.W_OK);

const notUnified: IsolationProblem = {
  problem: `${cgroupRoot} is not cgroup v2.`,
  remedy: 'Use a machine or VM that has it. With systemd, boot with systemd.unified_cgroup_hierarchy=1.',
};

const noSystemd: IsolationProblem = {
  problem: 'No systemd runs for this account.',
  remedy: 'Start it with `loginctl enable-linger`, or name a group that is delegated to you with `cgroup` (--cgroup).',
};

function lackingControllers(group: string, limits: ResourceLimits, remedy: string): IsolationProblem | undefined {
  const present = read(join(group, 'cgroup.controllers'))?.split(/\s/) ?? [];
  const lacking = controllersFor(limits).filter((name) => !present.includes(name));
  return lacking.length > 0 ? { problem: `${group} has no controller for ${lacking.join(', ')}.`, remedy } : undefined;
}

/** To move a process, one must be allowed to write to the nearest group above both its old and its new place. */
function mayMoveInto(group: string): boolean {
  const [, own = ''] = /^0::(.*)$/m.exec(read('/proc/self/cgroup') ?? '') ?? [];
  if (!isWithin(group, cgroupRoot)) return true;
  let shared = group;
  while (shared !== cgroupRoot && !isWithin(join(cgroupRoot, own), shared)) shared = dirname(shared);
  return isWritable(join(shared, 'cgroup.procs'));
}

function delegated(named: string, limits: ResourceLimits): Parent | IsolationProblem {
  if (!existsSync(join(named, 'cgroup.controllers')))
    return {
      problem: `${named} is not a group of cgroup v2.`,
      remedy: `Name a directory under ${cgroupRoot} that is delegated to you, or leave \`cgroup\` out to use systemd.`,
    };
  const group = realpathSync(named);
  if (![group, join(group, 'cgroup.subtree_control')].every(isWritable))
    return {
      problem: `${group} is not delegated to this account.`,
      remedy: 'Make the account the owner of it, and of its cgroup.procs and cgroup.subtree_control.',
    };
  // Only the top of the hierarchy, which has no type, can have both processes and limited groups.
  const isCrowded = existsSync(join(group, 'cgroup.type')) && read(join(group, 'cgroup.procs')) !== '';
  if (isCrowded || !mayMoveInto(group))
    return {
      problem: isCrowded ? `${group} has processes of its own.` : `This process may not move others into ${group}.`,
      remedy: `Run your program in a group inside it, such as ${join(group, 'main')}.`,
    };
  return lackingControllers(group, limits, 'Enable them in cgroup.subtree_control of the group above it.') ?? { group };
}

function systemd(limits: ResourceLimits, writable: readonly string[]): Parent | IsolationProblem {
  if (!existsSync(join(cgroupRoot, 'cgroup.controllers'))) return notUnified;
  const uid = process.geteuid?.();
  const runtime = uid === 0 ? '/run' : `/run/user/${uid}`;
  const program = trustedProgram('systemd-run', writable);
  if (program === undefined || !existsSync(join(runtime, 'systemd/private'))) return noSystemd;
  const manager = uid === 0 ? cgroupRoot : `${cgroupRoot}/user.slice/user-${uid}.slice/user@${uid}.service`;
  const run = uid === 0 ? [program] : ['/usr/bin/env', `XDG_RUNTIME_DIR=${runtime}`, program, '--user'];
  return (
    lackingControllers(manager, limits, 'Set `Delegate=cpu memory pids` with `systemctl edit user@.service`.') ?? {
      scope: [
        ...run,
        '--scope',
        '--quiet',
        '--collect',
        '--description=Sandbay',
        '-pDelegate=yes',
        '-pTasksMax=infinity',
      ],
    }
  );
}

function findParent(
  cgroup: string | undefined,
  limits: ResourceLimits,
  writable: readonly string[],
): Parent | IsolationProblem {
  return cgroup === undefined ? systemd(limits, writable) : delegated(cgroup, limits);
}

/** Why not every limit can be enforced here. Gives `undefined` where all can. */
export function checkLimits(cgroup: string | undefined): IsolationProblem | undefined {
  const found = findParent(cgroup, everyLimit, []);
  return 'problem' in found ? found : undefined;
}

export const cannotEnforce = ({ problem, remedy }: IsolationProblem): SandboxError =>
  new SandboxError('Unsupported', `Cannot enforce limits on ${hostname()}. ${problem} ${remedy}`, {
    details: { capability: 'limits' },
  });

/** Passes over a `systemd-run` in `writable`, since it runs outside the jail. */
export function requireParent(cgroup: string | undefined, limits: ResourceLimits, writable: readonly string[]): Parent {
  const found = findParent(cgroup, limits, writable);
  if ('problem' in found) throw cannotEnforce(found);
  return found;
}
