import { execFile } from 'node:child_process';
import { hostname } from 'node:os';
import { promisify } from 'node:util';
import { messageOf } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { IsolationProblem } from '../../support/generated/types.ts';
import { trustedProgram } from './paths.ts';

const notLinux: IsolationProblem = {
  problem: 'Isolation needs Linux.',
  remedy:
    'Use a Linux machine or VM (WSL on Windows), or do without isolation: choose `local`, or leave out `isolate`.',
};

const notInstalled: IsolationProblem = {
  problem: 'bubblewrap (`bwrap`) is not on PATH.',
  remedy: 'Install it: `apt install bubblewrap`, `dnf install bubblewrap` or `pacman -S bubblewrap`.',
};

/** The gateway needs more than the host does. */
export const nodeTooOld = (version: string | undefined): IsolationProblem => ({
  problem: `Isolation needs Node 22.12 or later, but ${version ? `this is ${version}` : 'there is none'}.`,
  remedy: 'Install it, on the PATH of the account’s login shell.',
});

const maskedProc =
  'A jail needs a /proc of its own, and this container masks parts of its /proc. In Kubernetes that takes `hostUsers: false` and `procMount: Unmasked`, and in Docker `--security-opt systempaths=unconfined`.';

const noNamespaces =
  'Allow unprivileged user namespaces. On Ubuntu 24.04 and later, give bwrap an AppArmor profile with `userns,` or set the sysctl kernel.apparmor_restrict_unprivileged_userns=0. Elsewhere set user.max_user_namespaces above 0. A container must allow them too, which its usual seccomp profile does not.';

export const cannotStart = (output: string): IsolationProblem => ({
  problem: `bubblewrap cannot start a jail: ${output.trim() || 'it gave no reason'}.`,
  remedy: output.includes("Can't mount proc") ? maskedProc : noNamespaces,
});

export const unavailable = ({ problem, remedy }: IsolationProblem): SandboxError =>
  new SandboxError('Unavailable', `Cannot isolate on ${hostname()}. ${problem} ${remedy}`);

/** Passes over one in `writable`, since bubblewrap itself runs outside the jail. */
export function findBubblewrap(writable: readonly string[]): string | IsolationProblem {
  if (process.platform !== 'linux') return notLinux;
  const { node } = process.versions;
  const [major = 0, minor = 0] = node.split('.').map(Number);
  if (major < 22 || (major === 22 && minor < 12)) return nodeTooOld(node);
  return trustedProgram('bwrap', writable) ?? notInstalled;
}

export function requireBubblewrap(writable: readonly string[]): string {
  const found = findBubblewrap(writable);
  if (typeof found === 'string') return found;
  throw unavailable(found);
}

/** Starts an empty jail. Gives `undefined` where that works. */
export async function checkIsolation(): Promise<IsolationProblem | undefined> {
  const bwrap = findBubblewrap([]);
  if (typeof bwrap !== 'string') return bwrap;
  const walls = ['--unshare-all', '--unshare-user', '--ro-bind', '/', '/', '--proc', '/proc', '--dev', '/dev'];
  return promisify(execFile)(bwrap, [...walls, '/bin/sh', '-c', ':'], { env: {}, timeout: 10_000 }).then(
    () => undefined,
    (error) => cannotStart(error.stderr || messageOf(error)),
  );
}
