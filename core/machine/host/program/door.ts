import { connect } from 'node:net';
import type { HostSettings } from '../../../support/generated/types.ts';
import { hostCommandLine } from '../own-name.ts';
import { thawEveryMs, thawing } from '../processes/thaw.ts';
import { hostEnvironment } from '../start/environment.ts';
import { HostSocket } from '../start/socket.ts';

const oneLine = (text: string): string => text.replace(/[%\n]/g, encodeURIComponent);

/**
 * Joins stdin and stdout to the host of a container, whose socket no caller can reach. It first reports the image's
 * variables and its Node, in lines of `door <kind> <text>`. It starts a host only for the purpose `start`, and for
 * `gateway` it reports nothing.
 */
export async function openDoor(settings: HostSettings, purpose: string | undefined): Promise<void> {
  const host = new HostSocket(settings.token, connect, settings.scratch);
  const command = {
    ...hostCommandLine(process.argv[1] ?? '', JSON.stringify(settings)),
    env: hostEnvironment(settings),
  };
  const socket = await (purpose === 'start' ? host.connectOrStart(async () => command) : host.connect());
  if (socket === undefined) {
    if (purpose === 'gateway') process.exit();
    console.error(host.lastWords());
    process.stdout.write('door absent\n', () => process.exit());
    return;
  }
  const variables = Object.entries(process.env).map(([name, value]) => `door env ${oneLine(`${name}=${value}`)}\n`);
  if (purpose !== 'gateway') process.stdout.write(`${variables.join('')}door node ${process.execPath}\ndoor joined\n`);
  process.stdout.on('error', () => process.exit());
  process.stdin.pipe(socket).pipe(process.stdout, { end: false });
  socket.on('error', () => {}).once('close', () => process.stdout.write('', () => process.exit()));
  setInterval(thawing(settings.token), thawEveryMs);
}
