import { createServer } from 'node:net';
import { hostSettings } from '../../generated/checks.ts';
import { decodeJson } from '../wire/frames.ts';
import { Host } from './host.ts';

// Whoever starts the host hands it a listening socket, so the socket's path can be out of its reach.
const listenerFd = 3;

const server = createServer();
const host = new Host(decodeJson(hostSettings, Buffer.from(process.argv[2] ?? '')), () => server.close());
server.on('connection', (socket) => host.accept(socket));
server.listen({ fd: listenerFd });
// Failing to accept one caller, for want of descriptors, must not end the others.
server.on('error', (error) => console.error(error));

process.on('SIGTERM', () => void host.shutdown().catch(() => {}));
