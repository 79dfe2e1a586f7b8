import { type Entry, entriesOf, SandboxError } from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import { usageError } from './flags.ts';

const engines = ['docker', 'podman'] as const;

export const containerForms: readonly string[] = engines.map((engine) => `${engine}://image`);

/** The image may be left out, with or without the slashes. */
const partsOfOn = (args: Arguments): string[] => /^(\w+)(?::\/\/(.*))?$/s.exec(args.value('on') ?? '')?.slice(1) ?? [];

export const engineIn = (args: Arguments): (typeof engines)[number] | undefined =>
  engines.find((engine) => engine === partsOfOn(args)[0]?.toLowerCase());

export const isOnCluster = (args: Arguments): boolean => /^(k8s|kubernetes)$/i.test(partsOfOn(args)[0] ?? '');

/** Whether the flags leave room for an image. `--isolate` alone stands for a jail here. */
export const allowsContainer = (args: Arguments): boolean =>
  args.has('on') ? engineIn(args) !== undefined || isOnCluster(args) : !args.has('isolate');

/** The image in `--on`, as a value of the plan. */
export function imageEntries(args: Arguments): Entry[] {
  const text = allowsContainer(args) && partsOfOn(args)[1];
  if (!text) return [];
  if (args.has('image')) throw usageError('Give the image once: in --on, or with --image.');
  return [{ key: 'image', text, label: '--on', base: process.cwd() }];
}

const seesNoFiles = 'A container sees none of your files, and --include copies some in.';

export function refuseJailFlags(args: Arguments, entries: readonly Entry[]): void {
  const [[wall], [storage]] = [entriesOf(entries, 'readable', 'writable'), entriesOf(entries, 'storage')];
  const [label, reason] =
    [
      wall && [wall.label, seesNoFiles],
      storage && [storage.label, 'Containers share their files through the engine’s own layers.'],
      args.has('cgroup') && ['--cgroup', 'A container’s engine enforces --limit by itself.'],
      args.has('isolate') && ['--isolate', 'A container is isolated without it.'],
    ].find((refused) => Array.isArray(refused)) ?? [];
  if (label) throw new SandboxError('Unsupported', `${label} is only for a jail. ${reason} Nothing was run.`);
}
