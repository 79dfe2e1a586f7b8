import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, resolve } from 'node:path';
import { execa } from 'execa';

export const projectRoot: string = resolve(import.meta.dirname, '../..');

/** Why `runIsolated` cannot work here, if it cannot. */
export const cannotIsolate: string | undefined =
  process.platform === 'linux' ? undefined : 'Agents are kept off the network with bubblewrap, which needs Linux.';

const resolverSockets = ['/var/run/nscd', '/run/systemd/resolve'];

export interface Mount {
  readonly from: string;
  readonly to: string;
  readonly writable?: boolean;
}

export interface IsolatedOptions {
  readonly env?: Readonly<Record<string, string>>;
  /** Directories to show under the program's own /tmp. */
  readonly mounts?: readonly Mount[];
  /** Shares this machine's network, where the default is loopback alone. */
  readonly network?: boolean;
  /** Lets the program make jails of its own. */
  readonly jails?: boolean;
  readonly signal?: AbortSignal;
}

/** The arguments with which Node runs a TypeScript file, so that `sandbay` is the built package. */
export const nodeArgv = (file: string, ...args: string[]): [string, ...string[]] => [
  process.execPath,
  '--experimental-strip-types',
  '--disable-warning=ExperimentalWarning',
  file,
  ...args,
];

/** The project, its tools and the files that `env` names may live in /tmp, which the program's own would hide. */
function hiddenByOwnTmp(env: Readonly<Record<string, string>>): Mount[] {
  const named = [projectRoot, dirname(process.execPath), ...Object.values(env).flatMap((v) => v.split(delimiter))];
  const paths = named
    .filter((path) => path.startsWith('/') && existsSync(path))
    .flatMap((path) => [resolve(path), realpathSync(path)])
    // Programs in a `bin` find their libraries beside it.
    .map((path) => (path === '/tmp/bin' ? path : path.replace(/\/bin$/, '')))
    .filter((path) => path.startsWith('/tmp/'));
  const outermost = paths.filter((path) => !paths.some((other) => path.startsWith(`${other}/`)));
  return [...new Set(outermost)].map((path) => ({ from: path, to: path }));
}

/**
 * Runs a program from the project's root with a clean environment, a scratch HOME, and its own /tmp, network and
 * process table. All else is read-only, and whatever it starts ends with it. Gives its stdout, or rejects with its output.
 *
 * Its user is not root, which Claude Code refuses, but stands for the caller, so it can read a project that only root can.
 */
export async function runIsolated(argv: readonly string[], options: IsolatedOptions = {}): Promise<string> {
  const env = { PATH: process.env.PATH ?? '', LANG: 'C.UTF-8', ...options.env };
  const mounts = [...hiddenByOwnTmp(env), ...(options.mounts ?? [])];
  const home = '/tmp/scratch-home';
  const jail = [
    ['--unshare-user', '--uid', '1000', '--gid', '1000', '--unshare-pid', '--die-with-parent'],
    options.network ? [] : ['--unshare-net'],
    ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--tmpfs', '/tmp', '--dir', home],
    // Linux mounts a new /proc only where a whole one is in sight, and for root bubblewrap covers parts of its own.
    options.jails && process.getuid?.() === 0 ? ['--bind', '/proc', '/tmp/.whole-proc'] : [],
    // These would look a name up for a program that has no network of its own.
    options.network ? [] : resolverSockets.filter(existsSync).flatMap((path) => ['--tmpfs', realpathSync(path)]),
    ...mounts.map(({ from, to, writable }) => [writable ? '--bind' : '--ro-bind', from, to]),
    ['--chdir', projectRoot],
  ].flat();
  const { stdout } = await execa('bwrap', [...jail, '--', ...argv], {
    env: { ...env, HOME: home },
    extendEnv: false,
    stdin: 'ignore',
    stripFinalNewline: false,
    cancelSignal: options.signal,
  });
  return stdout;
}
