import { isWithin } from '../../support/paths.ts';
import { ancestorsOf, isWithinAny } from './paths.ts';

export interface Mount {
  /** A real path, the same inside and outside. */
  readonly path: string;
  readonly access: 'write' | 'read' | 'hideDirectory' | 'hideFile';
  /** What to show there, if not the path itself. */
  readonly source?: string | undefined;
}

export interface JailUser {
  readonly name: string;
  readonly uid: number;
  readonly gid: number;
}

export interface JailPolicy {
  /** Who the caller's user is inside. */
  readonly user: JailUser;
  /** The deepest mount decides, and of two for one path the later. */
  readonly mounts: readonly Mount[];
  /** Files of /proc that cannot be opened. */
  readonly closedKernelFiles: readonly string[];
  /** Symbolic links to make, as targets by path. */
  readonly links: Readonly<Record<string, string>>;
  /** More links, which may lie in a hidden directory. */
  readonly aliases?: readonly (readonly [path: string, target: string])[];
  /** Files to show in place of others, by the path of the other. */
  readonly standIns: Readonly<Record<string, string>>;
  /** Where `jailedHome` leads. */
  readonly home: string;
  /** The directory that is `/tmp` and `/var/tmp` inside. */
  readonly tmp: string;
  /** The file that is `jailedProgram` inside. */
  readonly program: string;
  /** The directory that is `jailedNetwork` inside. */
  readonly network: string;
  /** The directory that is `jailedLogs` inside. */
  readonly logs: string;
}

export const jailedProgram = '/run/sandbay/host.cjs';
export const jailedNetwork = '/run/sandbay/network';
export const jailedScratch = '/run/sandbay/scratch';
export const jailedLogs = '/run/sandbay/processes';
export const jailedHome = '/run/sandbay/home';

/** Runtimes size their thread pools and heaps by these. The rest of /sys tells of the machine's devices and other work. */
const processorFiles = ['/sys/devices/system/cpu', '/sys/devices/system/node', '/sys/kernel/mm/transparent_hugepage'];

/** The mount that decides what is at a path. */
export const enclosingMount = (path: string, mounts: readonly Mount[]): Mount | undefined =>
  mounts
    .filter((mount) => isWithin(path, mount.path))
    .sort((a, b) => a.path.length - b.path.length)
    .at(-1);

/** Whether the machine's own file is at a path. */
export const isShown = (path: string, mounts: readonly Mount[]): boolean =>
  ['read', 'write'].includes(enclosingMount(path, mounts)?.access ?? '');

/**
 * A mount point cannot be renamed, but a directory above it can, which would take the wall along and
 * leave the path free. So each directory between a writable mount and one inside it is a mount too.
 */
function pinnedMounts({ mounts }: JailPolicy): Mount[] {
  const given = new Map(mounts.map((mount) => [mount.path, mount]));
  const all = new Map(given);
  for (const path of given.keys()) {
    const above = ancestorsOf(path);
    const nearest = above.findIndex((parent) => given.has(parent));
    if (given.get(above[nearest] ?? '')?.access !== 'write') continue;
    for (const parent of above.slice(0, nearest)) all.set(parent, { path: parent, access: 'write' });
  }
  return [...all.values()].sort((a, b) => a.path.length - b.path.length);
}

function linksOf({ mounts, links }: JailPolicy): [path: string, target: string][] {
  const isTaken = (path: string): boolean =>
    isShown(path, mounts) || isWithinAny(path, ['/proc', '/dev']) || mounts.some((mount) => mount.path === path);
  const paths = Object.keys(links);
  // A link inside a mount is there already, and one inside another link is reached through that.
  return Object.entries(links).filter(
    ([path]) => !isTaken(path) && !ancestorsOf(path).some((parent) => paths.includes(parent)),
  );
}

/** The machine's own /var/tmp stays for a jail that was given it. */
const tmpDirectories = ({ mounts, links }: JailPolicy): string[] =>
  isWithinAny('/var/tmp', [...mounts.map(({ path }) => path), ...Object.keys(links)]) ? ['/tmp'] : ['/tmp', '/var/tmp'];

/** The entries of the jail's temporary directories that lead to mounts and links. */
export function entriesInTmp(policy: JailPolicy): string[] {
  const links = [...linksOf(policy), ...(policy.aliases ?? [])];
  const paths = [...policy.mounts.map(({ path }) => path), ...links.flatMap(([path]) => ancestorsOf(path))];
  const entries = paths.flatMap((path) => /^(?:\/var)?\/tmp\/[^/]+/.exec(path) ?? []);
  return [...new Set(entries)].filter((entry) => isWithinAny(entry, tmpDirectories(policy)));
}

function mountArguments({ path, access, source = path }: Mount): string[] {
  if (access === 'hideDirectory') return ['--tmpfs', path];
  // No device can be opened on a plain bind mount.
  if (access === 'hideFile') return ['--ro-bind', '/dev/null', path];
  return [access === 'write' ? '--bind' : '--ro-bind', source, path];
}

/**
 * The command that starts a jail, up to what runs in it. `redirection` is the command that makes its network, without
 * which it gets an empty one. It looks at nothing on this machine.
 */
export function jailCommand(bubblewrap: string, policy: JailPolicy, redirection: readonly string[]): string[] {
  const mounts = pinnedMounts(policy);
  // Mount points are made in these, not in the sandbox's own /tmp, where it could leave a link in their way.
  const cushions = entriesInTmp(policy).filter((entry) => !mounts.some(({ path }) => path === entry));
  const hidden = mounts.filter(({ access }) => access === 'hideDirectory').map(({ path }) => path);
  // A link straight in /tmp would outlast the jail.
  const tmp = tmpDirectories(policy);
  const links = linksOf(policy).filter(([path]) => !isWithinAny(path, tmp) || isWithinAny(path, cushions));
  return [
    ...[...redirection, bubblewrap, '--unshare-all', ...(redirection.length > 0 ? ['--share-net'] : [])],
    ...['--unshare-user', '--new-session', '--die-with-parent', '--cap-drop', 'ALL'],
    ...['--uid', String(policy.user.uid), '--gid', String(policy.user.gid)],
    ...['--proc', '/proc', '--dev', '/dev', ...tmp.flatMap((path) => ['--bind', policy.tmp, path])],
    ...policy.closedKernelFiles.flatMap((path) => ['--ro-bind', '/dev/null', path]),
    ...processorFiles.flatMap((path) => ['--ro-bind-try', path, path]),
    ...['--ro-bind', policy.program, jailedProgram, '--tmpfs', jailedScratch, '--bind', policy.logs, jailedLogs],
    ...['--ro-bind', policy.network, jailedNetwork, '--symlink', policy.home, jailedHome],
    ...cushions.flatMap((path) => ['--tmpfs', path]),
    ...mounts.flatMap(mountArguments),
    ...Object.entries(policy.standIns).flatMap(([path, file]) => ['--ro-bind', file, path]),
    ...[...links, ...(policy.aliases ?? [])].flatMap(([path, target]) => ['--symlink', target, path]),
    // Root needs no capability to change the kernel's settings in a writable /proc.
    ...[...cushions, ...hidden, '/proc', '/'].flatMap((path) => ['--remount-ro', path]),
    ...['--chdir', '/', '--'],
  ];
}
