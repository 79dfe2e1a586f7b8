import { createServer } from 'node:net';
import { hostSettings } from '../../generated/checks.ts';
import { decodeJson } from '../wire/frames.ts';
import { Host } from './host.ts';
import { relay } from './relay.ts';

// Whoever starts the host hands it a listening socket, so the socket's path can be out of its reach.
const listenerFd = 3;

function serve(settings: string): void {
  const server = createServer();
  const host = new Host(decodeJson(hostSettings, Buffer.from(settings)), () => server.close());
  server.on('connection', (socket) => host.accept(socket));
  server.listen({ fd: listenerFd });
  // Failing to accept one caller, for want of descriptors, must not end the others.
  server.on('error', (error) => console.error(error));

  process.on('SIGTERM', () => void host.shutdown().catch(() => {}));
}

const [, program = '', first = '', ...rest] = process.argv;
if (first === 'relay') void relay(program, rest);
else serve(first);
