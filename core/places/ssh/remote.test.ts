import { createCipheriv, createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { onlyIfThorough, thorough } from '../../../scripts/fixtures/thorough.ts';
import { eventually, failure, isRunning } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { remoteSandbox } from './fixtures/machine.ts';
import { toolchain } from './fixtures/tools.ts';

const MiB = 2 ** 20;
const webSocketServer = join(import.meta.dirname, 'fixtures/web-socket-server.js');

async function firstLine(child) {
  const { value } = await child.stdout.getReader().read();
  return Buffer.from(value).toString().trim();
}

describe.each(thorough ? ['node', 'busybox'] : ['node'])('on a machine with %s', (tools) => {
  test('30 commands at once all succeed under MaxSessions 10, and a kill still gets through', async () => {
    const { sandbox } = await remoteSandbox({ server: { tools, config: ['MaxSessions 10'] } });
    const victim = await unwrap(sandbox.spawn({ command: 'echo $$; exec sleep 600' }));
    const pid = Number(await firstLine(victim));
    const command = 'touch "started-$N"; until [ -e go ]; do sleep 0.2; done; echo "$N"';
    const names = Array.from({ length: 30 }, (_, index) => String(index));
    const all = Promise.all(names.map((N) => unwrap(sandbox.exec({ command, env: { N } }))));
    await eventually(() => expect(readdirSync(sandbox.root).length).toBeGreaterThanOrEqual(4));

    await unwrap(victim.kill());
    expect(await unwrap(victim.wait())).toMatchObject({ outcome: 'signaled', exitCode: 143 });
    expect(await isRunning(pid)).toBe(false);

    writeFileSync(join(sandbox.root, 'go'), '');
    expect((await all).map(({ exitCode, stdout }) => [exitCode, stdout])).toEqual(names.map((N) => [0, `${N}\n`]));
  });

  test('a server that dies during a command gives ConnectionLost', async () => {
    const { sandbox, sshd } = await remoteSandbox({ server: { tools }, options: { reconnectGraceMs: 500 } });
    const spawned = await unwrap(sandbox.spawn({ command: 'sleep 600' }));
    const running = sandbox.exec({ command: 'touch started; sleep 600' });
    await eventually(() => expect(existsSync(join(sandbox.root, 'started'))).toBe(true));
    await sshd.kill();
    expect(await failure(running)).toMatchObject({ code: 'ConnectionLost' });
    expect(await failure(spawned.wait())).toMatchObject({ code: 'ConnectionLost' });
    await expect(new Response(spawned.stdout).text()).rejects.toMatchObject({ code: 'ConnectionLost' });
  });

  const banner = 'echo Welcome; printf "no newline"; echo Notice >&2';
  const accounts = {
    'a login script that prints a banner': {
      profile: banner,
      config: [`ForceCommand ${banner}; eval "$SSH_ORIGINAL_COMMAND"`],
    },
    'a login shell that is not POSIX': { shell: toolchain('tcsh', 'tcsh') },
  };
  test.each(Object.keys(accounts))('%s leaves output and files as they are', { tags: 'thorough' }, async (account) => {
    const { sandbox } = await remoteSandbox({ server: { tools, ...accounts[account] } });
    const text = `it's "odd"!\n$HOME \\ \`x\` !! é`;
    const echoed = await unwrap(sandbox.exec({ argv: ['printf', '%s', text] }));
    expect(echoed).toMatchObject({ exitCode: 0, stdout: text, stderr: '' });

    const [path, content] = ["a 'file'!", randomBytes(100_000)];
    await unwrap(sandbox.writeFile({ path, content }));
    expect(content.equals(readFileSync(join(sandbox.root, path)))).toBe(true);
    expect(content.equals(await unwrap(sandbox.readFile({ path })))).toBe(true);
    await unwrap(sandbox.destroy());
    expect(existsSync(sandbox.root)).toBe(false);
  });

  test('jobs that the login starts, and that hold its output open, delay nothing', { tags: 'thorough' }, async () => {
    const config = ['ForceCommand sleep 600 & eval "$SSH_ORIGINAL_COMMAND"', 'MaxSessions 10'];
    const { sandbox } = await remoteSandbox({ server: { tools, config, profile: 'sleep 600 &' } });
    // More scripts than the server has sessions.
    for (let port = 1; port <= 6; port++) await unwrap(sandbox.setPorts({ ports: [4000 + port] }));
    const child = await unwrap(sandbox.spawn({ command: 'head -c 3000000 /dev/zero' }));
    expect((await new Response(child.stdout).arrayBuffer()).byteLength).toBe(3_000_000);
    await unwrap(sandbox.destroy());
    expect(existsSync(sandbox.root)).toBe(false);
  });

  test('two lines piped to wc count as 2, with no carriage return', async () => {
    const { sandbox } = await remoteSandbox({ server: { tools } });
    expect((await unwrap(sandbox.exec({ command: 'wc -l', stdin: 'a\nb\n' }))).stdout).toMatch(/^ *2\n$/);
  });

  test('a WebSocket server that speaks first is heard, and gets the token in the query', async () => {
    const { sandbox } = await remoteSandbox({ server: { tools }, create: { ports: [0] } });
    const server = await unwrap(sandbox.spawn({ argv: [process.execPath, webSocketServer] }));
    const { url } = await unwrap(sandbox.endpoint({ port: Number(await firstLine(server)), protocol: 'ws' }));
    const [{ data }] = await once(new WebSocket(`${url}/bridge?token=a%2Fb`), 'message');
    expect(data).toBe('/bridge?token=a%2Fb');
  });
});

test('40 calls that each need a connection get past the server’s limit on logins at once', {
  tags: 'thorough',
}, async ({ skip }) => {
  skip(...onlyIfThorough);
  const { provider, sandbox } = await remoteSandbox({
    server: { tools: 'busybox', config: ['MaxStartups 10:30:100'] },
  });
  const lists = await Promise.all(Array.from({ length: 40 }, () => unwrap(provider.list())));
  expect(lists.flat().map(({ id }) => id)).toEqual(Array(40).fill(sandbox.id));
});

test('a command survives a restart of the server', async () => {
  const { sandbox, sshd } = await remoteSandbox();
  const running = sandbox.exec({
    command: 'echo before; touch started; until [ -e go ]; do sleep 0.1; done; echo after',
  });
  await eventually(() => expect(existsSync(join(sandbox.root, 'started'))).toBe(true));
  await sshd.kill();
  writeFileSync(join(sandbox.root, 'go'), '');
  await sshd.restart();
  expect(await unwrap(running)).toMatchObject({ exitCode: 0, stdout: 'before\nafter\n' });
});

const cuts = thorough ? 100 : 5;

test(`through ${cuts} cuts, ${cuts} MiB of output arrives whole, and each command runs once`, {
  timeout: 180_000,
}, async () => {
  const seeded = createCipheriv('aes-128-ctr', Buffer.alloc(16, 5), Buffer.alloc(16));
  const below = (limit) => seeded.update(Buffer.alloc(4)).readUInt32BE() % limit;
  let cutting = false;
  // Every fifth link breaks while it is being set up. The budgets cannot add up to the output, in any order.
  const budget = () => {
    if (!cutting || relay.counts.cuts >= cuts) return Number.POSITIVE_INFINITY;
    return 1 + below(relay.counts.cuts % 5 === 4 ? 6000 : MiB / 2);
  };
  const { sandbox, relay } = await remoteSandbox({ link: { budget } });
  const content = seeded.update(Buffer.alloc(cuts * MiB));
  writeFileSync(join(sandbox.root, 'content'), content);
  cutting = true;
  relay.cut();

  const child = await unwrap(sandbox.spawn({ command: 'echo ran >> count; cat content' }));
  const calls = [];
  const hash = createHash('sha256');
  for await (const chunk of child.stdout) {
    hash.update(chunk);
    while (calls.length < relay.counts.cuts)
      calls.push(sandbox.exec({ command: `echo ${calls.length} | tee -a calls` }));
  }

  expect(relay.counts.cuts).toBeGreaterThanOrEqual(cuts);
  expect(hash.digest('hex')).toBe(createHash('sha256').update(content).digest('hex'));
  expect(await unwrap(child.wait())).toMatchObject({ outcome: 'exited', exitCode: 0 });
  expect(readFileSync(join(sandbox.root, 'count'), 'utf8')).toBe('ran\n');
  const lines = calls.map((_, index) => `${index}\n`);
  expect((await Promise.all(calls.map(unwrap))).map(({ stdout }) => stdout)).toEqual(lines);
  expect(readFileSync(join(sandbox.root, 'calls'), 'utf8').match(/.*\n/g).sort()).toEqual(lines.sort());
});
