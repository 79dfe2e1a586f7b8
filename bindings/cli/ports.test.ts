import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startRelay } from '../../core/places/ssh/fixtures/relay.ts';
import { startSshd } from '../../core/places/ssh/fixtures/sshd.ts';
import { toolchain } from '../../core/places/ssh/fixtures/tools.ts';
import { onlyIfThorough } from '../../scripts/fixtures/thorough.ts';
import { tmux } from '../../scripts/fixtures/tmux.ts';
import { reachBySsh } from './fixtures/agent-user.ts';
import { cli, sh, user } from './fixtures/user.ts';

const patiently = { timeout: 60_000, interval: 200 };
const get = (url) =>
  fetch(url).then(
    (response) => response.text(),
    () => 'closed',
  );

async function serve(host, answer = (_, response) => response.end('mine')) {
  const server = createServer(answer);
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return server;
}

async function freePort() {
  const server = await serve('127.0.0.1');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A server on `port` that answers with what the one on `behind` says. */
const relaying = (port, behind) => [
  ...['--', 'node', '-e'],
  `http.createServer(async (_, out) => out.end(await fetch('http://127.0.0.1:${behind}').then((r) => r.text(), String))).listen(${port}, '::1')`,
];

test('a detached run serves Vite with its hot updates, and uses a Redis of the user’s, until it ends', async () => {
  const { sandbay, commit, home } = user();
  const [web, database] = [await freePort(), await freePort()];
  const redis = (name) => realpathSync(toolchain('redis', name));
  const server = spawn(redis('redis-server'), ['--port', `${database}`, '--bind', '127.0.0.1', '--save', ''], {
    cwd: home,
  });
  onTestFinished(() => server.kill());
  const ask = () =>
    execFileSync(redis('redis-cli'), ['-p', `${database}`, 'get', 'from'], { encoding: 'utf8', stdio: 'pipe' });
  await expect.poll(ask, patiently).toBe('\n');
  commit({ 'main.js': 'import.meta.hot.accept();\n' });
  const modules = realpathSync(join(import.meta.dirname, '../../node_modules'));
  const script = `"$1" -p ${database} set from inside && exec node "$2/vite/bin/vite.js" --host ::1 --port ${web}`;
  const flags = [
    '--readable',
    modules,
    '--readable',
    dirname(dirname(redis('redis-cli'))),
    '--port',
    `${web}`,
    '--forward',
    `${database}`,
  ];

  const started = await sandbay(
    'start',
    '--detach',
    '--id',
    'box',
    ...flags,
    ...sh(script),
    'sh',
    redis('redis-cli'),
    modules,
  );
  expect(started.stderr).toContain(`open at http://127.0.0.1:${web}.`);
  await expect.poll(() => get(`http://127.0.0.1:${web}/main.js`), patiently).toContain('createHotContext');
  expect(ask()).toBe('inside\n');
  const socket = new WebSocket(`ws://127.0.0.1:${web}/`, 'vite-hmr');
  const heard = [];
  socket.onmessage = ({ data }) => heard.push(JSON.parse(data).type);
  await expect.poll(() => heard, patiently).toContain('connected');
  await sandbay('exec', 'box', ...sh('echo "// New." >> main.js'));
  await expect.poll(() => heard, patiently).toContain('update');

  await sandbay('stop', 'box');
  await expect.poll(() => readdirSync(join(home, '.local/state/sandbay/ports')), patiently).toEqual([]);
  await once((await serve('127.0.0.1')).close().listen(web, '127.0.0.1'), 'listening');
});

test('a port that is taken here opens on another, and a sandbox that shares this machine’s ports keeps its own', async ({
  skip,
}) => {
  skip(...onlyIfThorough);
  const { start, sandbay } = user();
  const [taken, mine, free] = [await serve('::1'), await serve('127.0.0.1'), await freePort()];
  const [port, behind] = [taken.address().port, mine.address().port];
  const jailed = start(['run', '--port', `${port}`, '--forward', `${behind}`, ...relaying(port, behind)]);
  const plain = start([
    'run',
    '--on',
    'local',
    '--port',
    `${free}`,
    '--forward',
    `${behind}`,
    ...relaying(free, behind),
  ]);
  await expect.poll(() => jailed.seen.stderr, patiently).toContain(`since ${port} is not free`);
  await expect.poll(() => get(/open at (\S+),/.exec(jailed.seen.stderr)[1]), patiently).toBe('mine');
  await expect.poll(() => get(`http://[::1]:${free}`), patiently).toBe('mine');
  expect(plain.seen.stderr).toContain('shares this machine’s ports');
  await Promise.all([jailed, plain].map(({ child, done }) => child.kill() && done));
  expect((await sandbay('run', '--port', '80', '--forward', '80', '--', 'true')).stderr).toContain('lead to itself');
});

test('allow keeps connections open and rivals’ hosts, and lasts across a stop', async () => {
  const { sandbay, start } = user();
  const waiting = Promise.withResolvers();
  const slow = await serve('127.0.0.2', (_, response) => waiting.resolve(response));
  const ask = (server) => sh(`curl -fsS http://${server.address().address}:${server.address().port}/`);
  const other = await serve('127.0.0.3');
  const running = start(['run', '--keep', '--id', 'box', '--allow-cidr', '127.0.0.2/32', ...ask(slow)]);
  const response = await waiting.promise;
  await Promise.all(
    [['a.test', '127.0.0.4', `127.0.0.3:${other.address().port}`], ['*.b.test:443'], ['C.test', '@NPM']].map((hosts) =>
      sandbay('allow', 'box', ...hosts),
    ),
  );
  response.end('whole');
  expect(await running.done).toMatchObject({ code: 0, stderr: expect.stringContaining('whole') });
  await sandbay('stop', 'box');
  expect((await sandbay('exec', 'box', ...ask(other))).stdout).toBe('mine');
  const { policy } = JSON.parse((await sandbay('allow', 'box', '--json', 'a.test')).stdout);
  expect(policy.allowedHosts.sort()).toEqual(['*.b.test:443', '@npm', 'a.test', 'c.test']);
  expect(policy.allowedCIDRs).toEqual(['127.0.0.2/32', '127.0.0.4/32']);
});

test('remembered ports come back at the next attach, and with the next program', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { sandbay, home, env, repo } = user();
  const [port, behind] = [await freePort(), (await serve('127.0.0.1')).address().port];
  const answer = () => get(`http://127.0.0.1:${port}`);
  await sandbay(
    'start',
    '--detach',
    '--id',
    'box',
    '--port',
    `${port}`,
    '--forward',
    `${behind}`,
    ...relaying(port, behind),
  );
  await expect.poll(answer, patiently).toBe('mine');
  const claims = join(home, '.local/state/sandbay/ports');
  process.kill(Number.parseInt(readFileSync(join(claims, readdirSync(claims)[0]), 'utf8'), 10), 'SIGKILL');
  await expect.poll(answer, patiently).toBe('closed');
  const terminal = await tmux({ env, cwd: repo }).open([process.execPath, cli, 'attach', 'box']);
  await expect.poll(answer, patiently).toBe('mine');
  await terminal.close();
  await sandbay('stop', 'box');
  await sandbay('start', '--detach', 'box', ...relaying(port, behind));
  await expect.poll(answer, patiently).toBe('mine');
});

test('mcp and shell open ports too, and a port passes to whoever stays', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { start, env, repo } = user();
  const [port, behind] = [await freePort(), (await serve('127.0.0.1')).address().port];
  const answer = () => get(`http://127.0.0.1:${port}`);
  const served = start(['mcp', '--id', 'box', '--port', `${port}`, '--forward', `${behind}`]);
  await expect.poll(() => served.seen.stderr, patiently).toContain('open at');
  const { open } = tmux({ env, cwd: repo });
  const shell = () => open([process.execPath, cli, 'shell', 'box']);
  const terminal = await shell();
  await terminal.sees(`open at http://127.0.0.1:${port}.`);
  await terminal.type(`node -e "${relaying(port, behind).at(-1)}"\r`);
  await expect.poll(answer, patiently).toBe('mine');
  served.child.stdin.end();
  await served.done;

  await expect.poll(answer, patiently).toBe('closed');
  const first = await shell();
  await first.sees('open at');
  const staying = await shell();
  await staying.sees('open at');
  await staying.type(`node -e "${relaying(port, behind).at(-1)}"\r`);
  await expect.poll(answer, patiently).toBe('mine');
  await first.type('exit\r');
  await first.sees('[exit 0]');
  await expect.poll(answer, patiently).toBe('mine');
});

test.for(['no-node', undefined])(
  'over SSH (%s), a sandbox on this very machine keeps its own ports',
  async (tools, { skip }) => {
    if (tools === undefined) skip(...onlyIfThorough);
    const [me, port, behind] = [user(), await freePort(), (await serve('127.0.0.1')).address().port];
    const sshd = await startSshd({ tools });
    onTestFinished(() => sshd.stop());
    const flags = [...reachBySsh(me, sshd), '--port', `${port}`, '--forward', `${behind}`];
    const { stderr } = await me.sandbay('run', ...flags, '--', 'true');
    expect(stderr).toContain('shares this machine’s ports');
  },
);

test('the ports of a jail on another machine outlast a dropped link, and a long outage', { timeout: 240_000 }, async ({
  skip,
}) => {
  skip(...onlyIfThorough);
  const [me, port, behind] = [user(), await freePort(), (await serve('127.0.0.1')).address().port];
  const sshd = await startSshd({ tools: 'jail' });
  let isDown = false;
  const relay = await startRelay(sshd.options.port, { budget: () => (isDown ? 1 : Number.POSITIVE_INFINITY) });
  const { knownHostsFile } = sshd.options;
  writeFileSync(
    knownHostsFile,
    readFileSync(knownHostsFile, 'utf8').replaceAll(`:${sshd.options.port} `, `:${relay.port} `),
  );
  const on = [...reachBySsh(me, { options: { ...sshd.options, port: relay.port } }), '--isolate'];
  onTestFinished(async () => {
    isDown = false;
    await me.sandbay('rm', '--force', 'box', ...on);
    await relay.stop();
    await sshd.stop();
  });
  const flags = ['--detach', '--id', 'box', ...on, '--port', `${port}`, '--forward', `${behind}`];
  const started = await me.sandbay('start', ...flags, ...relaying(port, behind));
  expect(started.code, started.stderr).toBe(0);
  for (const outageMs of [0, 65_000]) {
    await expect.poll(() => get(`http://127.0.0.1:${port}`), patiently).toBe('mine');
    isDown = true;
    relay.cut();
    await sleep(outageMs);
    isDown = false;
  }
  await expect.poll(() => get(`http://127.0.0.1:${port}`), patiently).toBe('mine');
});
