import { basename } from 'node:path';
import { type SandboxSummary, type Usage, unitMs } from '../../core/command-kit.ts';
import { columns, counted } from './terminal.ts';

function ageOf(time: string | undefined, now: number): string {
  const ms = Math.max(0, now - Date.parse(time ?? ''));
  const unit = ['d', 'h', 'm'].find((one) => ms >= (unitMs[one] ?? 0)) ?? 's';
  return Number.isNaN(ms) ? '' : `${Math.floor(ms / (unitMs[unit] ?? 1))}${unit}`;
}

function stateOf({ status, activity }: SandboxSummary): string {
  if (activity?.state === 'working' && status === 'running') return 'working';
  if (activity?.state !== 'ended') return status;
  const ended = activity.exitCode === undefined ? 'ended' : `exited ${activity.exitCode}`;
  return status === 'running' ? ended : `${ended}, ${status}`;
}

/** Anything that runs in a sandbox can change its files, so a size always comes with its time. */
function changeOf({ change }: SandboxSummary, now: number): string {
  if (!change) return '';
  const { files, insertions, deletions, at } = change;
  return `${files === 0 ? 'none' : `${counted(files, 'file')} +${insertions} -${deletions}`} (${ageOf(at, now)} ago)`;
}

function sizeOf(bytes: number | undefined): string {
  if (bytes === undefined) return '';
  return bytes < 2 ** 30 ? `${Math.ceil(bytes / 2 ** 20)} MiB` : `${(bytes / 2 ** 30).toFixed(1)} GiB`;
}

const figuresOf = ({ memoryBytes, cpuMs, diskBytes }: Usage = {}): string[] => [
  sizeOf(memoryBytes),
  cpuMs === undefined ? '' : `${(cpuMs / 1000).toFixed(1)}s`,
  sizeOf(diskBytes),
];

type Listed = SandboxSummary & { provider: string; usage?: Usage | undefined };

export function sandboxTable(all: readonly Listed[], now: number, measured = false): string {
  const rows = all.map((one) => [
    one.id,
    basename(one.plan?.repository ?? '', '.git'),
    one.plan?.program ?? '',
    stateOf(one),
    ageOf(one.createdAt, now),
    changeOf(one, now),
    one.provider,
    ...(measured ? figuresOf(one.usage) : []),
  ]);
  const filled = rows.map((row) => row.map((cell) => cell || '-'));
  return columns([
    [
      'ID',
      'REPOSITORY',
      'PROGRAM',
      'STATE',
      'AGE',
      'CHANGE',
      'PROVIDER',
      ...(measured ? ['MEMORY', 'CPU', 'DISK'] : []),
    ],
    ...filled,
  ]);
}
