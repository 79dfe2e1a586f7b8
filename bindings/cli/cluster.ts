import {
  type Entry,
  entriesOf,
  type KubernetesOptions,
  lastOf,
  loadKubectl,
  SandboxError,
} from '../../core/command-kit.ts';
import type { Arguments } from './arguments.ts';
import { isOnCluster } from './container.ts';
import { needsJail, usageError } from './flags.ts';
import { progress, tell } from './terminal.ts';

export const clusterForm = 'k8s://image';

/** With `--on k8s`, these reach the same sandboxes. */
export const clusterFlags = ['namespace', 'context'] as const;

/** A last will can be carried out hours later, and must not follow the user to another cluster. */
export async function pinCluster(args: Arguments): Promise<void> {
  if (!isOnCluster(args)) return;
  const { Kubectl } = await loadKubectl();
  const settled = await Kubectl.settle(
    { namespace: args.value('namespace'), context: args.value('context') },
    undefined,
  );
  for (const flag of clusterFlags) if (settled[flag]) args.pin(flag, settled[flag]);
}

const choice =
  'A pod reaches all that the cluster’s network lets it, private addresses too. To accept that, add --network allow-all. To deny the network but for the hosts that you admit, add --isolate. Nothing was run.';

/**
 * A pod without a jail enforces no policy, so the user has to accept its network. A project file cannot: there
 * `allow-all` means only public addresses. The entries that admit something are then left with nothing to do.
 */
export function lessClusterNetwork(entries: readonly Entry[], args: Arguments): readonly Entry[] {
  if (!isOnCluster(args) || args.has('isolate')) return entries;
  const mode = lastOf(entries, 'network');
  const narrowed = mode?.text.toLowerCase() === 'deny-all' ? mode : undefined;
  const [enforced = narrowed] = entriesOf(entries, 'secrets', 'denyCidrs', 'readable', 'writable', 'storage');
  if (enforced) throw needsJail(enforced);
  if (args.value('network')?.toLowerCase() !== 'allow-all') throw new SandboxError('Unsupported', choice);
  const moot = entriesOf(entries, 'network', 'allowHosts', 'allowCidrs');
  return entries.filter((entry) => !moot.includes(entry));
}

export function refuseMisplacedFlags(args: Arguments): void {
  if (isOnCluster(args)) {
    if (args.has('directory')) throw usageError('A pod keeps its files in a volume of its own. Drop --directory.');
    if (args.has('cgroup')) throw usageError('The cluster enforces --limit by itself. Drop --cgroup.');
    return;
  }
  const stray = [...clusterFlags, 'pod' as const].find((flag) => args.has(flag));
  if (stray) throw usageError(`--${stray} is for Kubernetes. Add --on k8s, or drop it.`);
}

const podOptions = ['user', 'runtimeClassName', 'podTemplate', 'readyTimeoutMs'];
const volumeOptions = ['storageClass', 'sizeMb', 'ephemeral'];

function readValue(name: string, text: string): unknown {
  if (name === 'runtimeClassName' || name === 'storageClass' || (name === 'user' && text === 'image')) return text;
  try {
    return JSON.parse(text);
  } catch {
    throw usageError(
      `The value of --pod ${name} must be ${name === 'podTemplate' ? 'JSON' : 'a number, or true or false'}.`,
    );
  }
}

/** What `--pod` sets. The provider checks the values. */
export function podOptionsFrom(args: Arguments): object {
  const given = args.all('pod').map((text): [string, unknown] => {
    const [, name = '', value = ''] = /^(?:volume\.)?(\w+)=(.*)$/s.exec(text) ?? [];
    const names = [...podOptions, ...volumeOptions];
    if (names.includes(name)) return [name, readValue(name, value)];
    throw usageError(`--pod must be written name=value, with one of ${names.join(', ')} for the name.`);
  });
  const among = (names: string[]): object => Object.fromEntries(given.filter(([name]) => names.includes(name)));
  return { ...among(podOptions), volume: among(volumeOptions) };
}

/** A new node or an image can take minutes. */
export const tellWait: KubernetesOptions['onWait'] = ({ reason }) => {
  tell(reason);
  progress('Starting the pod');
};
