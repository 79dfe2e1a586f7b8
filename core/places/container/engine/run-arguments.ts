import type { EngineAddress, ResourceLimits } from '../../../support/generated/types.ts';
import keeper from '../inside/keeper.sh.ts';
import type { Marks } from './inspect.ts';

/** Both engines copy these from the caller's settings unless they are given, and they can hold a password. */
export const proxyNames: readonly string[] = ['HTTP', 'HTTPS', 'FTP', 'ALL', 'NO']
  .map((scheme) => `${scheme}_PROXY`)
  .flatMap((name) => [name, name.toLowerCase()]);

/** The engine's limits cover Sandbay's own processes too, so they get this much on top. */
const ownShare = { memoryMb: 96, processes: 28 };

export const withOwnShare = ({ memoryMb, cpus, processes }: ResourceLimits): ResourceLimits => ({
  memoryMb: memoryMb && memoryMb + ownShare.memoryMb,
  cpus,
  processes: processes && processes + ownShare.processes,
});

function limitFlags(limits: ResourceLimits): string[] {
  const { memoryMb, cpus, processes } = withOwnShare(limits);
  return [
    ...(memoryMb ? [`--memory=${memoryMb}m`, `--memory-swap=${memoryMb}m`] : []),
    ...(cpus ? [`--cpus=${cpus.toFixed(3)}`] : []),
    ...(processes ? [`--pids-limit=${processes}`] : []),
  ];
}

/** The keeper's text stays out of its command line, where `pkill -f sleep` would find it. */
const start = ['-c', `KEEPER=$1 exec /bin/sh -c 'eval "$KEEPER"'`, 'sandbay', keeper];

interface Wanted {
  readonly name: string;
  readonly image: string;
  readonly marks: Marks;
  readonly limits: ResourceLimits | undefined;
}

/** Namespaces are named, since Podman's settings can make the machine's own the default. */
export const runArguments = (engine: EngineAddress, { name, image, marks, limits = {} }: Wanted): string[] => [
  ...['run', '--detach', '--pull=never', `--name=${name}`],
  ...Object.entries(marks).map(([label, value]) => `--label=${label}=${value}`),
  ...['--network=none', '--init', '--security-opt=no-new-privileges', '--cap-drop=NET_RAW', '--ipc=private'],
  ...proxyNames.map((variable) => `--env=${variable}=`),
  ...(engine.name === 'podman'
    ? ['--pid=private', '--uts=private', '--http-proxy=false', '--image-volume=ignore', '--systemd=false']
    : []),
  ...limitFlags(limits),
  ...['--no-healthcheck', '--stop-signal=SIGKILL', '--workdir=/', '--entrypoint=/bin/sh', image, ...start],
];
