import { spawn } from 'node:child_process';
import { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { holdChild } from '../../support/caller/hold-child.ts';
import { errnoOf } from '../../support/errors/convert.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { CoderOptions } from '../../support/generated/types.ts';
import type { Remote } from '../link/remote.ts';
import { ssh2Remote } from '../ssh2/remote.ts';
import type { Cli } from './cli.ts';
import type { Ending } from './failures.ts';

/** How long the program gets to close its tunnel, or to say why it failed. */
const partingMs = 5000;

/** An admin's switch, which the SSH layer would put down to sshd_config. */
function forwardingRefused(error: unknown): never {
  if (!SandboxError.isInstance(error) || error.code !== 'PermissionDenied') throw error;
  const message = 'The Coder workspace refused to forward a port. Ask an admin whether port forwarding is turned off.';
  throw new SandboxError('PermissionDenied', message, { cause: error.cause });
}

/** An SSH connection to a workspace's agent, through `coder ssh --stdio`. */
export async function dialAgent(
  cli: Cli,
  address: string,
  { waitMode = 'no', readyTimeoutMs }: Pick<CoderOptions, 'waitMode'> & { readyTimeoutMs: number },
  signal: AbortSignal | undefined,
): Promise<Remote> {
  checkAborted(signal);
  // A reconnect must not start a workspace that someone has stopped.
  const args = ['ssh', '--stdio', '--disable-autostart', `--wait=${waitMode}`, address];
  // Its own process group, so that the link outlasts Ctrl-C and can still clean up. It ends with its stdin.
  const child = spawn(cli.binary, args, { env: cli.env, detached: process.platform !== 'win32' });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-8000);
  });
  const ended = new Promise<Ending>((resolve) => {
    child.on('error', (error) => resolve({ code: errnoOf(error), stderr }));
    child.on('close', (exitCode) => resolve({ exitCode: exitCode ?? undefined, stderr }));
  });
  const parted = (): Promise<Ending | undefined> => Promise.race([ended, sleep(partingMs, undefined, { ref: false })]);

  const hold = (held: boolean): void => holdChild(child, held);
  const sock = Duplex.from({ readable: child.stdout, writable: child.stdin });
  sock.once('close', () => void parted().then((ending) => ending ?? child.kill()));

  try {
    // The program has authenticated the tunnel, so the host key proves nothing and there is no login.
    const remote = await ssh2Remote(
      { sock, username: 'coder', authHandler: ['none'], readyTimeout: readyTimeoutMs },
      { signal, hold, label: `the Coder workspace "${address}"`, maxProcesses: Number.POSITIVE_INFINITY },
    );
    remote.closed.addEventListener('abort', () => hold(false));
    const { connect, listen } = remote;
    return {
      ...remote,
      ...(connect && { connect: (port) => connect(port).then(undefined, forwardingRefused) }),
      ...(listen && { listen: (port, onConnection) => listen(port, onConnection).then(undefined, forwardingRefused) }),
    };
  } catch (error) {
    if (signal?.aborted) child.kill();
    checkAborted(signal);
    const ending = await parted();
    throw ending && ending.exitCode !== 0 ? cli.failure(`ssh ${address}`, ending, 'Unavailable') : error;
  }
}
