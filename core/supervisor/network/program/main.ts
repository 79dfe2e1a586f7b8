import { createServer } from 'node:net';
import { setDefaultHighWaterMark } from 'node:stream';
import { gatewaySettings } from '../../../support/generated/checks.ts';
import { parseLine } from '../lines.ts';
import { Service } from './service.ts';

// Whoever starts the gateway hands it the socket that callers reach it on.
const listenerFd = 3;

// One read fills the default, so a download would pause and resume for each.
setDefaultHighWaterMark(false, 256 * 1024);

const service = new Service(parseLine(gatewaySettings, process.argv[2] ?? ''));
createServer({ allowHalfOpen: true }, (socket) => void service.serve(socket))
  .listen({ fd: listenerFd })
  .on('error', (error) => console.error(error));
