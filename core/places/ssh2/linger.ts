import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientChannel } from 'ssh2';
import { type Link, request } from './link.ts';

const usualEndMs = 20;

/**
 * The account's shell runs before every script, and a job that it starts holds the channel open for as long as it
 * runs. So a channel whose script has exited is closed from here, once all of its output has come: when nothing is
 * unread, and two round trips have brought no more.
 */
export function closeAfterExit(link: Link, channel: ClientChannel): void {
  let open = true;
  channel.once('close', () => {
    open = false;
  });
  // ssh2 exposes no ping. Nothing listens on port 0, so this only draws an answer.
  const roundTrip = (): Promise<void> =>
    request<void>(link, (done) => link.client.unforwardIn('127.0.0.1', 0, () => done(undefined)));
  const unread = (): number => channel.readableLength + channel.stderr.readableLength;
  let chunks = 0;
  channel.on('data', () => chunks++);
  // The window shows stderr's bytes too. Listening to that would take its data from a reader that comes late.
  const progress = (): string => `${chunks} ${Reflect.get(Object(channel.incoming), 'window')}`;

  async function close(): Promise<void> {
    for (let delayMs = usualEndMs; open; delayMs = Math.min(delayMs * 2, 1000)) {
      await sleep(delayMs, undefined, { ref: false });
      if (!open || unread() > 0) continue;
      const before = progress();
      await roundTrip();
      await roundTrip();
      if (unread() === 0 && progress() === before) return channel.close();
    }
  }
  channel.once('exit', () => void close().catch(() => {}));
}
