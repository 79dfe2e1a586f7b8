import { spawn } from 'node:child_process';
import { connect } from 'node:net';
import { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { holdChild } from '../../support/caller/hold-child.ts';
import { abortedError, checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import type { Ssh2Remote } from '../ssh2/remote.ts';
import type { Settings } from './config/settings.ts';

/** A login by either client. */
export interface SshRemote extends Ssh2Remote {
  /** Where OpenSSH's client shares it. */
  readonly socket?: string;
}

export function noAnswer({ hostname, port, connectTimeoutMs }: Settings): SandboxError {
  const message = `Cannot connect to ${hostname}:${port}: no answer within ${connectTimeoutMs} ms. Check the address, or raise \`connectTimeoutMs\`.`;
  return new SandboxError('Unavailable', message);
}

/** The bytes to and from an SSH server. Destroying `sock` ends whatever carries them. */
export interface Route {
  readonly sock: Duplex;
  readonly hold?: (held: boolean) => void;
  /** Why it broke, if it knows better than the socket. */
  explain?(): Promise<SandboxError | undefined>;
}

export const directRoute = ({ hostname, port }: Settings): Route => ({
  sock: connect({ host: hostname, port }).on('error', () => {}),
});

export async function jumpRoute(jump: Ssh2Remote, { hostname, port }: Settings, signal: AbortSignal): Promise<Route> {
  signal.addEventListener('abort', jump.close);
  try {
    checkAborted(signal);
    return { sock: (await jump.forward(hostname, port)).once('close', jump.close), hold: jump.hold };
  } catch (cause) {
    if (signal.aborted) throw abortedError(signal);
    if (!SandboxError.isInstance(cause)) throw cause;
    throw new SandboxError('Unavailable', cause.message, { cause, retryable: cause.code !== 'PermissionDenied' });
  } finally {
    signal.removeEventListener('abort', jump.close);
  }
}

export function commandRoute(command: string, { hostname }: Settings): Route {
  const child = spawn(process.env.SHELL || '/bin/sh', ['-c', `exec ${command}`]);
  const sock = Duplex.from({ readable: child.stdout, writable: child.stdin }).on('error', () => {});
  let printed = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    printed = (printed + text).slice(-1000);
  });
  const closed = new Promise((resolve) => child.once('close', resolve));
  child.on('error', (error) => {
    printed = error.message;
    sock.destroy(error);
  });
  const hold = (held: boolean): void => holdChild(child, held);
  sock.once('close', () => {
    child.kill('SIGHUP');
    hold(false);
  });

  async function explain(): Promise<SandboxError> {
    const gaveUp = new AbortController();
    await Promise.race([closed, sleep(1000, undefined, { signal: gaveUp.signal })]).finally(() => gaveUp.abort());
    // The command itself is left out, since it may hold a token.
    const why = printed.trim() || 'it ended before the login did.';
    return new SandboxError('Unavailable', `Cannot connect to ${hostname} through its ProxyCommand: ${why}`);
  }
  return { sock, hold, explain };
}
