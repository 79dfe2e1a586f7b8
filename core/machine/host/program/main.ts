import { access } from 'node:fs';
import { createServer } from 'node:net';
import { hostSettings } from '../../../support/generated/checks.ts';
import type { HostSettings } from '../../../support/generated/types.ts';
import { hostName } from '../own-name.ts';
import { openMarks } from '../processes/mark-file.ts';
import { decodeJson } from '../wire/frames.ts';
import { openDoor } from './door.ts';
import { Host } from './host.ts';
import { closeInherited } from './inherited.ts';
import { guardWalls } from './wall-guard.ts';

// Whoever starts the host hands it a listening socket, so the socket's path can be out of its reach.
const listenerFd = 3;

function serve(settings: HostSettings): void {
  closeInherited();
  if (process.platform !== 'linux') openMarks('host', process.env);
  // Node starts its file threads at their first use, and aborts if a container is at its limit of processes by then.
  if (settings.contained) access('/', () => {});
  const server = createServer();
  const host = new Host(settings, () => server.close());
  server.on('connection', (socket) => host.accept(socket));
  server.listen({ fd: listenerFd });
  // Failing to accept one caller, for want of descriptors, must not end the others.
  server.on('error', (error) => console.error(error));

  process.on('SIGTERM', () => void host.shutdown().catch(() => {}));
}

const [, , first = '', ...rest] = process.argv;
process.title = first === 'guard' || first === 'door' ? `sandbay-${first}` : hostName;
if (first === 'guard') guardWalls(rest);
else if (first === 'door') void openDoor(decodeJson(hostSettings, Buffer.from(rest[0] ?? '')), rest[1]);
else serve(decodeJson(hostSettings, Buffer.from(first)));
