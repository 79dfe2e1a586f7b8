import { createSocket } from 'node:dgram';
import { existsSync } from 'node:fs';
import type { Names } from './names.ts';

/** Answers the DNS queries that the jail's rules send to this port, whichever server they were meant for. */
export function resolveNames(port: number, names: Names): void {
  const socket = createSocket(existsSync('/proc/net/if_inet6') ? 'udp6' : 'udp4');
  socket.on('error', (error) => console.error(error));
  socket.on('message', async (query, sender) => {
    // Most sandboxes never ask.
    const reply = (await import('./answer.ts')).answer(query, names);
    if (reply && sender.port !== 0) socket.send(reply, sender.port, sender.address, () => {});
  });
  socket.bind(port).unref();
}
