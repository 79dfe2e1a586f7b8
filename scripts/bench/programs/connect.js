// Prints the times of new connections from a jail to an echo server on the address given.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { native } from 'sandbay';
import { must } from './sandbox.js';

const host = process.argv[2];
const server = createServer({ noDelay: true }, (socket) => socket.on('error', () => {}).pipe(socket));
await once(server.listen(0, host), 'listening');
const [client, sample] = ['connect-client.js', '../sample.js'].map((name) => join(import.meta.dirname, name));
const network = { mode: 'custom', allowedCIDRs: [`${host}/32`] };
const sandbox = await must(native({ readable: [client, sample] }).create({ network }));
try {
  const { exitCode, stdout, stderr } = await must(
    sandbox.exec({ argv: ['node', client, host, `${server.address().port}`] }),
  );
  assert.equal(exitCode, 0, stderr);
  console.log(stdout);
} finally {
  await must(sandbox.destroy());
  server.close();
}
