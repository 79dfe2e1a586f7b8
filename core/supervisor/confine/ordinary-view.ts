import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { isWithin } from '../../support/paths.ts';
import { entriesOf } from '../store/paths.ts';
import mountViews from './mount-views.sh.ts';
import { ancestorsOf, isWithinAny, outermost } from './paths.ts';

// To the file system, the user of a jail that root starts is still root, and owns the system's secrets.

export interface OrdinaryView {
  /** The command that makes the view, and then runs its arguments. */
  readonly command: readonly string[];
  /** Where a path of the system is in the view, if it is in it. */
  sourceOf(path: string): string | undefined;
  /** File systems mounted inside the view's directories, which it lacks. */
  readonly nested: readonly string[];
  /** What the view does not cover, and no ordinary user may read. */
  readonly closed: readonly string[];
}

const run = promisify(execFile);
const env = { PATH: '/usr/bin:/bin:/usr/sbin:/sbin:/run/current-system/sw/bin' };
const programAt = (name: string): string =>
  env.PATH.split(':')
    .map((directory) => join(directory, name))
    .find((path) => existsSync(path)) ?? name;

function viewCommand(directory: string, trees: readonly string[]): string[] {
  for (const path of ['empty', ...trees]) mkdirSync(join(directory, path), { recursive: true });
  for (const path of ['', 'empty', ...trees]) chmodSync(join(directory, path), 0o755);
  const programs = ['mount', 'setpriv'].map(programAt);
  const script = ['/bin/sh', '-c', mountViews, 'sandbay-view', ...programs, directory, ...trees, '--'];
  return [programAt('unshare'), '--mount', '--propagation', 'slave', ...script];
}

let canMount: Promise<boolean> | undefined;

/** Root may not mount in most containers. */
function tryOnce([program = '', ...args]: readonly string[]): Promise<boolean> {
  canMount ??= run(program, [...args, '/bin/sh', '-c', ':'], { env, timeout: 10_000 }).then(
    () => true,
    () => false,
  );
  return canMount;
}

const mountPoints = (): string[] =>
  readFileSync('/proc/self/mountinfo', 'utf8')
    .split('\n')
    .flatMap((line) => line.split(' ')[4] ?? [])
    .map((path) => path.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8))));

function isClosed(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  const needed = stats?.isDirectory() ? 0o005 : 0o004;
  return stats !== undefined && (stats.mode & needed) !== needed;
}

/** The outermost step of a path inside `parts` that an ordinary user cannot read. */
export const closedStep = (path: string, parts: readonly string[]): string | undefined =>
  [path, ...ancestorsOf(path)].findLast((step) => isWithinAny(step, parts) && isClosed(step));

async function closedIn(trees: readonly string[]): Promise<string[]> {
  if (trees.length === 0) return [];
  const closed = ['(', '-type', 'd', '!', '-perm', '-005', '-o', '!', '-perm', '-004', ')', '-prune', '-print0'];
  const { stdout } = await run('find', [...trees, ...closed], { env, maxBuffer: 2 ** 26 }).catch((error) => {
    // It goes on past what vanishes meanwhile, and past what even root may not enter.
    if (error.code === 1 && /No such file|Permission denied/.test(error.stderr)) return error;
    throw new SandboxError('Unavailable', `Cannot find root’s own files, to keep them from the jail: ${error.message}`);
  });
  return String(stdout).split('\0').filter(Boolean);
}

/** Such as the kernel's memory map. */
export const closedKernelFiles = (): string[] =>
  entriesOf('/proc').flatMap((entry) =>
    entry.isFile() && isClosed(`/proc/${entry.name}`) ? `/proc/${entry.name}` : [],
  );

/** The system as an ordinary user has it, for a jail that root starts. `directory` is out of the jail's reach. */
export async function ordinaryView(directory: string, allParts: readonly string[]): Promise<OrdinaryView> {
  // Everyone can read all of Nix's store.
  const parts = allParts.filter((part) => part !== '/nix/store');
  const trees = ['/usr', '/etc'].filter((tree) => parts.some((part) => isWithin(part, tree)));
  const command = viewCommand(directory, trees);
  if (!(await tryOnce(command))) {
    return { command: [], sourceOf: () => undefined, nested: [], closed: await closedIn(parts) };
  }
  const mounted = outermost(mountPoints().filter((path) => isWithinAny(path, trees) && !trees.includes(path)));
  const isCovered = (path: string): boolean => isWithinAny(path, trees) && !isWithinAny(path, mounted);
  const nested = mounted.filter((path) => isWithinAny(path, parts) && !parts.includes(path) && existsSync(path));
  return {
    command,
    sourceOf: (path) => (isCovered(path) ? join(directory, path) : undefined),
    nested,
    closed: await closedIn([...nested, ...parts.filter((part) => !isCovered(part))]),
  };
}
