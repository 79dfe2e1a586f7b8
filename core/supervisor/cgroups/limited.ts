import { randomBytes } from 'node:crypto';
import type { HostCommand } from '../../machine/host/start/socket.ts';
import type { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { HostSettings, ResourceLimits } from '../../support/generated/types.ts';
import enter from './enter.sh.ts';
import { groupPrefix, parentNote } from './groups.ts';
import { cannotEnforce, controllersFor, type Parent } from './parent.ts';

/** What the host, and the programs that make the jail, may take beyond the limits. */
const headroom = { memoryMb: 512, cpus: 1, processes: 128 };
const none = { memoryMb: 0, cpus: 0, processes: 0 };
const periodMicroseconds = 100_000;

const settingsOf = ({ memoryMb, cpus, processes }: ResourceLimits, more: typeof headroom): string[] => [
  ...(memoryMb ? [`memory.max=${memoryMb + more.memoryMb}M`, 'memory.swap.max=0'] : []),
  ...(cpus ? [`cpu.max=${Math.round((cpus + more.cpus) * periodMicroseconds)} ${periodMicroseconds}`] : []),
  ...(processes ? [`pids.max=${processes + more.processes}`] : []),
];

/** The descriptors that `enter.sh` leaves for the host. */
export const groupSettings = ({ memoryMb }: ResourceLimits): HostSettings['group'] => ({
  members: 6,
  memoryEvents: memoryMb && 7,
});

/** The command that runs `command` in the host's group, beside one with these limits. */
export function limited(command: HostCommand, token: string, limits: ResourceLimits, parent: Parent): HostCommand {
  const suffix = randomBytes(4).toString('hex');
  const controllers = controllersFor(limits).map((name) => `+${name}`);
  const words = [
    ...['group' in parent ? parent.group : '', groupPrefix(token), suffix, parentNote(token), controllers.join(' ')],
    ...[...settingsOf(limits, headroom), ...settingsOf(limits, none).map((setting) => `limited/${setting}`), '--'],
    ...[command.program, ...command.args],
  ];
  if ('group' in parent) return { ...command, program: '/bin/sh', args: ['-c', enter, 'sandbay-limits', ...words] };
  // Newer releases of systemd-run expand variables in arguments, so these pass it in variables.
  const carried = ['-c', enter, 'sandbay-limits', ...words].map((word, index) => [`SANDBAY_WORD_${index}`, word]);
  const names = carried.map(([name]) => name);
  const unpack = `set -- ${names.map((name) => `"$${name}"`).join(' ')}; unset ${names.join(' ')}; exec /bin/sh "$@"`;
  const [program = '', ...args] = parent.scope;
  return {
    program,
    args: [...args, `--unit=${groupPrefix(token)}${suffix}`, '--', '/bin/sh', '-c', 'eval "$SANDBAY_WORDS"'],
    env: { ...command.env, ...Object.fromEntries(carried), SANDBAY_WORDS: `unset SANDBAY_WORDS; ${unpack}` },
  };
}

/** The error for a jail that did not start for want of its groups, given what was printed. */
export function limitsFailure(output: string): SandboxError | undefined {
  const [, ours, systemd] = /^limits: (.*)|^(Failed to (?:connect to|start transient) .*)/m.exec(output) ?? [];
  const problem = ours ?? systemd;
  if (problem === undefined) return undefined;
  const remedy = 'Name a group that is delegated to you with `cgroup` (--cgroup), or leave the limits out.';
  return cannotEnforce({ problem: `Its group could not be set up: ${problem}.`, remedy });
}
