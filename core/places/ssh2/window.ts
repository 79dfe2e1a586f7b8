import type { Channel } from 'ssh2';

const largestWindow = 8 * 1024 * 1024;
/** The window is topped up each time that this much has been read, so a quiet channel keeps ssh2's own. */
const step = 512 * 1024;

const field = (holder: unknown, name: string): unknown => Reflect.get(Object(holder), name);

/**
 * ssh2 grants 2 MiB and tops that up only when half is gone, which halves a download over a link with delay.
 * It has no setting for this. If a release of it lacks these members, the channel keeps that window.
 */
export function widenWindow(channel: Channel): void {
  const protocol = field(field(channel, '_client'), '_protocol');
  const adjust = field(protocol, 'channelWindowAdjust');
  if (typeof adjust !== 'function') return;
  let read = 0;
  channel.on('data', (chunk: Buffer) => {
    read += chunk.length;
    if (read < step) return;
    read = 0;
    const { incoming, outgoing } = channel;
    const window = field(incoming, 'window');
    if (typeof window !== 'number' || field(outgoing, 'state') === 'closed') return;
    // What waits unread counts, so a slow reader holds one window at most.
    const more = largestWindow - window - channel.readableLength;
    if (more <= 0) return;
    Reflect.set(Object(incoming), 'window', window + more);
    adjust.call(protocol, field(outgoing, 'id'), more);
  });
}
