import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { newToken } from '../../../machine/shell/channel/records.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Run } from '../../launcher/run.ts';
import { awaitCue } from '../../link/cue.ts';
import type { RemoteChannel } from '../../link/remote.ts';
import { shCommand } from '../../ssh2/command.ts';
import { noCommands, noSession, retryDelaysMs } from '../../ssh2/refusals.ts';
import type { Connection } from './connection.ts';
import { roundTrip } from './forward.ts';
import { reporting, statusReader } from './status.ts';
import { clientStream } from './stream.ts';

const usualEndMs = 100;

/**
 * A job that the account's shell started holds the channel open for as long as it runs. So the client of a script that
 * has exited is ended from here, once all of its output has come: when nothing is unread, and two round trips have
 * brought no more.
 */
async function endAfterExit(connection: Connection, run: Run): Promise<void> {
  let [open, chunks] = [true, 0];
  void run.over.then(() => {
    open = false;
  });
  run.stdout.on('data', () => chunks++);
  for (let delayMs = usualEndMs; open; delayMs = Math.min(delayMs * 2, 1000)) {
    await sleep(delayMs, undefined, { ref: false });
    if (!open || run.stdout.isPaused()) continue;
    const before = chunks;
    await roundTrip(connection);
    await roundTrip(connection);
    if (chunks === before && !run.stdout.isPaused()) return void run.kill();
  }
}

function channelOf(connection: Connection, run: Run, token: string): RemoteChannel {
  let status: number | undefined;
  const stderr = statusReader(token, (reported) => {
    status = reported;
    endAfterExit(connection, run).catch(() => {});
  });
  run.stderr.pipe(stderr);
  const read = new Promise((resolve) => run.stderr.once('close', resolve));
  const exit = run.exit
    .catch(() => undefined)
    .then(async () => {
      // No more is left than the pipes hold, so the mark need not wait for a reader.
      run.stderr.unpipe(stderr).on('data', (chunk) => stderr.write(chunk));
      run.stderr.resume();
      await read;
      stderr.end();
      if (status !== undefined) return status;
      await connection.check();
      throw new SandboxError(
        'ConnectionLost',
        `A command on ${connection.label} was cut off before it reported its end.`,
      );
    });
  return { stdio: clientStream(run, connection.closed, exit), stderr, exit };
}

const wordsOf = (stderr: Readable): Promise<string> => Promise.race([text(stderr), sleep(1000, '', { ref: false })]);

/** `sendEnv` is the config's patterns. The master passes on a variable only if the client hands it over. */
export async function openSession(
  connection: Connection,
  script: string,
  sendEnv: readonly string[],
): Promise<RemoteChannel> {
  const flags = ['-T', '-oLogLevel=ERROR', ...sendEnv.map((pattern) => `-oSendEnv=${pattern}`)];
  const token = newToken();
  const { command, input } = shCommand(script, reporting(token));
  for (let tries = 0; ; tries += 1) {
    const channel = channelOf(connection, await connection.client(flags, command), token);
    if (input !== undefined) channel.stdio.write(input);
    let banner = '';
    const word = await awaitCue(channel, token, undefined, undefined, (more) => {
      banner = (banner + more).slice(-500);
    });
    if (word !== undefined) return channel;
    connection.closed.throwIfAborted();
    const said = `${Buffer.from(banner, 'latin1')} ${await wordsOf(channel.stderr)}`.trim();
    await connection.check();
    if (!said.includes('Session open refused by peer')) throw noCommands(connection.label, said.slice(-500));
    const delay = retryDelaysMs[tries];
    if (delay === undefined) throw noSession(connection.label);
    await sleep(delay);
  }
}
