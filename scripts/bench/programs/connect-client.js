// Runs in a jail, and times a connection up to its first echo, with no proxy and through it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { interleave } from '../sample.js';

const [host, port] = process.argv.slice(2);

async function ask(socket, question, answer) {
  socket.write(question);
  assert.match(String(await once(socket, 'data')), answer);
  return socket;
}

const direct = () => ask(connect({ host, port, noDelay: true }), 'x', /^x$/);

async function proxied() {
  const socket = connect({ host: '127.0.0.1', port: new URL(process.env.HTTP_PROXY).port, noDelay: true });
  await ask(socket, `CONNECT ${host}:${port} HTTP/1.1\r\nHost: ${host}:${port}\r\n\r\n`, /^HTTP\/1.1 200/);
  return ask(socket, 'x', /^x$/);
}

const time = (open) => async () => {
  const began = performance.now();
  const socket = await open();
  const ms = performance.now() - began;
  await once(socket.end(), 'close');
  return ms;
};
const measure = () => interleave(300, { ours: time(direct), floor: time(proxied) });

const alone = await measure();
const held = [];
while (held.length < 1000) held.push(await direct());
const crowded = await measure();
for (const socket of held) (await ask(socket, 'y', /^y$/)).destroy();
console.log(JSON.stringify({ alone, crowded }));
