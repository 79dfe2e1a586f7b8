// Prints times over SSH, beside those of OpenSSH's client. The server and the relay are in other processes.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { ssh } from 'sandbay';
import { interleave, timed } from '../sample.js';
import { must, run } from './sandbox.js';

const { measure, options, client, echoPort, MiB } = JSON.parse(process.argv[2]);
const shared = ['-S', join(process.env.HOME, 'control')];

/** Gives the number of bytes that it printed. */
async function openSsh(flags, command, input) {
  const [program, ...args] = client;
  const child = spawn(program, [...flags, ...args, ...command], {
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'ignore'],
  });
  input?.pipe(child.stdin);
  let bytes = 0;
  child.stdout.on('data', (chunk) => {
    bytes += chunk.length;
  });
  assert.equal((await once(child, 'close'))[0], 0);
  return bytes;
}

const compare = (samples, ours, floor) => interleave(samples, { ours: () => timed(ours), floor: () => timed(floor) });

async function latency(sandbox) {
  const echo = connect({ host: '127.0.0.1', port: echoPort, noDelay: true });
  const roundTrip = () => Promise.all([once(echo, 'data'), echo.write('x')]);
  const [path, content] = ['small', randomBytes(1024)];
  const command = () => run(sandbox, 'true');
  const figures = {
    process: await compare(9, command, () => openSsh([], ['true'])),
    master: await compare(30, command, () => openSsh(shared, ['true'])),
    write: await compare(30, () => must(sandbox.writeFile({ path, content })), roundTrip),
    read: await compare(30, () => must(sandbox.readFile({ path })), roundTrip),
    stat: await compare(30, () => must(sandbox.stat({ path })), roundTrip),
  };
  echo.destroy();
  return figures;
}

async function bulk(sandbox) {
  const size = MiB * 2 ** 20;
  const [source, copy] = [join(sandbox.root, 'source'), join(sandbox.root, 'copy')];
  writeFileSync(source, Buffer.alloc(size, randomBytes(2 ** 20)));
  const content = () => createReadStream(source, { highWaterMark: 2 ** 20 });
  async function read() {
    let bytes = 0;
    for await (const chunk of await must(sandbox.readStream({ path: source }))) bytes += chunk.length;
    return bytes;
  }
  const whole = (transfer) => async () => assert.equal(await transfer(), size);
  const written = (transfer) => whole(() => transfer().then(() => statSync(copy).size));
  return {
    download: await compare(
      3,
      whole(read),
      whole(() => openSsh(shared, [`cat '${source}'`])),
    ),
    upload: await compare(
      3,
      written(() => must(sandbox.writeFile({ path: copy, content: content() }))),
      written(() => openSsh(shared, [`cat > '${copy}'`], content())),
    ),
  };
}

const sandbox = await must(ssh(options).create());
await openSsh([...shared, '-M', '-oControlPersist=60'], ['true']);
try {
  console.log(JSON.stringify(await { latency, bulk }[measure](sandbox)));
} finally {
  await openSsh([...shared, '-O', 'exit'], []);
  await must(sandbox.destroy());
}
