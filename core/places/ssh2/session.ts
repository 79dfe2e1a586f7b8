import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientChannel } from 'ssh2';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { RemoteChannel } from '../link/remote.ts';
import { shCommand } from './command.ts';
import { closeAfterExit } from './linger.ts';
import { type Link, request } from './link.ts';
import { channelStream } from './stream.ts';

/** OpenSSH frees a session's place a moment after it reports the end. A refused one ran nothing. */
const retryDelaysMs = [5, 50, 250];

function exitOf({ closed, label }: Link, channel: ClientChannel): Promise<number> {
  const exit = new Promise<number>((resolve, reject) => {
    const lost = (): void => reject(closed.reason);
    closed.addEventListener('abort', lost);
    channel.once('close', (code: number | null | undefined, signal: string | undefined) => {
      closed.removeEventListener('abort', lost);
      const number = Object.entries(constants.signals).find(([name]) => name === signal)?.[1];
      if (typeof code === 'number') resolve(code);
      else if (signal !== undefined) resolve(number === undefined ? 255 : 128 + number);
      else reject(new SandboxError('ConnectionLost', `A command on ${label} was cut off before it reported its end.`));
    });
  });
  exit.catch(() => {});
  return exit;
}

export async function openSession(link: Link, script: string): Promise<RemoteChannel> {
  const { command, input } = shCommand(script);
  // Wrapped at once: a short command's end can be in the same packet as the answer.
  function wrap(channel: ClientChannel): RemoteChannel {
    const stdio = channelStream(link, channel);
    closeAfterExit(link, channel);
    if (input !== undefined) stdio.write(input);
    return { stdio, stderr: channel.stderr, exit: exitOf(link, channel) };
  }

  for (let tries = 0; ; tries += 1) {
    try {
      return await request<RemoteChannel>(link, (done) =>
        link.client.exec(command, (error, channel) => done(error, channel && wrap(channel))),
      );
    } catch (cause) {
      if (SandboxError.isInstance(cause)) throw cause;
      const action = `Cannot start a command on ${link.label}`;
      if (!(cause instanceof Error && 'reason' in cause))
        throw new SandboxError('PermissionDenied', `${action}: the server runs no commands for this account.`, {
          cause,
        });
      const delay = retryDelaysMs[tries];
      const remedy = 'the server refused another session. See MaxSessions in its sshd_config';
      if (delay === undefined) throw new SandboxError('LimitExceeded', `${action}: ${remedy}.`, { cause });
      await sleep(delay);
    }
  }
}
