// Prints the times of a jail over SSH, beside those of a plain remote sandbox and of a jail on this machine.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { native, ssh } from 'sandbay';
import ssh2 from 'ssh2';
import { interleave, timed } from '../sample.js';
import { must, run } from './sandbox.js';

const { options, echoPort } = JSON.parse(process.argv[2]);
const jails = ssh({ ...options, isolate: true });
const echo = connect({ host: '127.0.0.1', port: echoPort, noDelay: true });

async function roundTrips(count) {
  for (let done = 0; done < count; done += 1) await Promise.all([once(echo, 'data'), echo.write('x')]);
}

/** Each `create` logs in anew. The same library's bare login tells how much of its time that is. */
async function login() {
  const { host, port, username, identityFile } = options;
  const client = new ssh2.Client();
  const sock = connect({ host, port, noDelay: true });
  const ms = await timed(() =>
    once(client.connect({ sock, username, privateKey: readFileSync(identityFile) }), 'ready'),
  );
  client.end();
  return ms;
}

async function firstResult(provider) {
  let sandbox;
  const ms = await timed(async () => {
    sandbox = await must(provider.create());
    await run(sandbox, 'true');
  });
  await must(sandbox.destroy());
  return ms;
}

const [jailed, plain] = [await must(jails.create()), await must(ssh(options).create())];
const command = await interleave(50, {
  ours: () => timed(() => run(jailed, 'true')),
  floor: () => timed(() => run(plain, 'true')),
}).finally(() => Promise.all([must(jailed.destroy()), must(plain.destroy())]));
const create = await interleave(9, {
  ours: async () => (await firstResult(jails)) - (await login()),
  floor: async () => (await timed(() => roundTrips(12))) + (await firstResult(native())),
});
echo.destroy();
console.log(JSON.stringify({ command, create }));
