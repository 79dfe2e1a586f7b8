// Prints the times of a jail over SSH, beside those of a plain remote sandbox and of a jail on this machine.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { native, ssh } from 'sandbay';
import { interleave, timed } from '../sample.js';
import { must, run } from './sandbox.js';

const { options, client, echoPort } = JSON.parse(process.argv[2]);
const jails = ssh({ ...options, isolate: true });
const echo = connect({ host: '127.0.0.1', port: echoPort, noDelay: true });

async function roundTrips(count) {
  for (let done = 0; done < count; done += 1) await Promise.all([once(echo, 'data'), echo.write('x')]);
}

/** Each `create` logs in anew. A bare login of OpenSSH's client tells how much of its time that is. */
async function login() {
  const [program, ...args] = client;
  let child;
  const ms = await timed(() => {
    child = spawn(program, ['-N', '-oPermitLocalCommand=yes', '-oLocalCommand=echo', ...args]);
    return once(child.stdout, 'data');
  });
  child.kill();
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
