import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientChannel } from 'ssh2';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { RemoteChannel } from '../link/remote.ts';
import { shCommand } from './command.ts';
import { closeAfterExit } from './linger.ts';
import { type Link, request } from './link.ts';
import { noCommands, noSession, retryDelaysMs } from './refusals.ts';
import { channelStream } from './stream.ts';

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
      if (!(cause instanceof Error && 'reason' in cause)) throw noCommands(link.label, '', cause);
      const delay = retryDelaysMs[tries];
      if (delay === undefined) throw noSession(link.label, cause);
      await sleep(delay);
    }
  }
}
