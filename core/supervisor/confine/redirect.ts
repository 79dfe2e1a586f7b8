import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf } from '../../support/errors/convert.ts';
import type { IsolationProblem } from '../../support/generated/types.ts';
import { findBubblewrap } from './availability.ts';
import { trustedProgram } from './paths.ts';
import redirect from './redirect.sh.ts';

/** Where the host takes the TCP and the DNS of programs that ignore proxies. */
export const redirectPort = 23_129;

/** An ordinary user's PATH often lacks these. */
const administrative = ['/usr/sbin', '/sbin', '/run/current-system/sw/bin'];

const notInstalled = (program: string): IsolationProblem => ({
  problem: `\`${program}\` is not installed.`,
  remedy:
    'Install nftables and iproute2: `apt install nftables iproute2`, `dnf install nftables iproute` or `pacman -S nftables iproute2`.',
});

const cannotNest = (output: string): IsolationProblem => ({
  problem: `bubblewrap cannot start inside bubblewrap: ${output}.`,
  remedy:
    'Let bwrap make a user namespace inside another. Look at the sysctl user.max_user_namespaces, and at any AppArmor profile for bwrap.',
});

const cannotLoad = (output: string): IsolationProblem => ({
  problem: `The jail’s network rules do not load: ${output}.`,
  remedy:
    'They are known to load with nftables 0.9.8, 1.0.6, 1.1.3 and 1.1.7. The kernel needs nf_tables with NAT, connection tracking and `reject`.',
});

/** Makes a network namespace that belongs to a user namespace around the jail's, so that the jail cannot change it. */
const outerNamespace = (bubblewrap: string): string[] => [
  ...[bubblewrap, '--unshare-user', '--unshare-net', '--uid', '0', '--gid', '0', '--cap-add', 'ALL'],
  ...['--die-with-parent', '--dev-bind', '/', '/', '--chdir', '/', '--'],
];

/** What the command wrote to stderr, if it failed. */
const failureOf = ([program = '', ...args]: readonly string[]): Promise<string | undefined> =>
  promisify(execFile)(program, args, { env: {}, timeout: 10_000 }).then(
    () => undefined,
    (error) =>
      String(error.stderr || messageOf(error))
        .trim()
        .split('\n')[0],
  );

const nestings = new Map<string, Promise<string | undefined>>();

function nestingFailure(bubblewrap: string): Promise<string | undefined> {
  const inner = [
    bubblewrap,
    '--unshare-user',
    '--unshare-pid',
    '--uid',
    '1',
    '--dev-bind',
    '/',
    '/',
    '--proc',
    '/proc',
  ];
  const failure =
    nestings.get(bubblewrap) ?? failureOf([...outerNamespace(bubblewrap), ...inner, '/bin/sh', '-c', ':']);
  nestings.set(bubblewrap, failure);
  // A busy machine may fail once.
  void failure.then((output) => output === undefined || nestings.delete(bubblewrap));
  return failure;
}

/** The command that makes a jail's network and then runs its arguments in it, or why this machine has none. */
export async function redirection(
  bubblewrap: string,
  writable: readonly string[],
): Promise<string[] | IsolationProblem> {
  const [nft, ip] = ['nft', 'ip'].map((name) => trustedProgram(name, writable, administrative));
  if (nft === undefined || ip === undefined) return notInstalled(nft ? 'ip' : 'nft');
  const failure = await nestingFailure(bubblewrap);
  if (failure !== undefined) return cannotNest(failure);
  return [...outerNamespace(bubblewrap), '/bin/sh', '-c', redirect, 'sandbay-network', nft, ip, String(redirectPort)];
}

/** Why jails here serve only programs that use the proxy. Gives `undefined` where they serve all. */
export async function checkRedirection(): Promise<IsolationProblem | undefined> {
  const bubblewrap = findBubblewrap([]);
  const command = typeof bubblewrap === 'string' ? await redirection(bubblewrap, []) : bubblewrap;
  if (!Array.isArray(command)) return command;
  const hasRoute = '{ read -r _ && read -r _; } </proc/net/route';
  const failure = await failureOf([...command, '/bin/sh', '-c', hasRoute]);
  return failure === undefined ? undefined : cannotLoad(failure);
}
