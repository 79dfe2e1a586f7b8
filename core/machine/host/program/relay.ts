import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../../support/errors/convert.ts';
import type { HostSettings } from '../../../support/generated/types.ts';
import { connectInto } from '../../../support/streams/sockets.ts';
import { hostCommandLine } from '../own-name.ts';
import { logsFolder } from '../processes/logs.ts';
import { thawEveryMs, thawing } from '../processes/thaw.ts';
import { hostEnvironment } from '../start/environment.ts';
import { type HostCommand, HostSocket } from '../start/socket.ts';

/**
 * Joins stdio to a sandbox's one host, for a caller on another machine. Its first line is `cue`
 * and a word for how that went. Only in the mode `start` does it start a host.
 */
export async function relay(program: string, args: string[]): Promise<void> {
  const [cue, mode, token = '', root = '', directory = ''] = args;
  const say = (word: string): boolean => process.stdout.write(`${cue} ${word}\n`);
  try {
    const host = new HostSocket(token, (path) => connectInto(process.stdout, { path }));
    const command = async (): Promise<HostCommand> => {
      const settings: HostSettings = { root, token, scratch: host.directory, logs: join(directory, logsFolder) };
      return { ...hostCommandLine(program, JSON.stringify(settings)), env: hostEnvironment({ token }) };
    };
    const socket = await (mode === 'start' ? host.connectOrStart(command) : host.connect());
    if (socket === undefined) {
      console.error(host.lastWords());
      say('absent');
      return;
    }
    // A destroy came first, and may have missed this host. With no caller, it exits.
    if (mode === 'start' && !existsSync(directory)) {
      socket.destroy();
      say('destroyed');
      return;
    }
    say('ready');
    setInterval(thawing(token), thawEveryMs).unref();
    process.stdin.on('error', () => socket.end()).pipe(socket);
    process.stdout.on('error', () => process.exit());
    socket.on('error', () => {}).pipe(process.stdout);
    socket.on('close', () => process.stdin.destroy());
  } catch (error) {
    console.error(messageOf(error));
    say('failed');
  }
}
