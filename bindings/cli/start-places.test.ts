import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { StandIn } from '../../core/places/coder/fixtures/stand-in.ts';
import { selfSigned } from '../../core/workspace/fixtures/certificate.ts';
import { onlyIfThorough } from '../../scripts/fixtures/thorough.ts';
import { tmux } from '../../scripts/fixtures/tmux.ts';
import { userWithServer } from './fixtures/server.ts';
import { cli, sh, user } from './fixtures/user.ts';

const obeys = sh('echo ready; while read -r line; do eval "$line"; done');

test('a program keeps its network and secrets when every caller has been killed', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { home, env, repo, sandbay } = user();
  const host = '127.0.0.2';
  const tls = selfSigned(home, host);
  const server = createServer(tls, ({ headers }, response) => response.end(`got ${headers['x-api-key']}\n`));
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  Object.assign(env, { KEY: 'real', NODE_EXTRA_CA_CERTS: tls.file });
  const access = ['--secret', `KEY@${host}`, '--allow-cidr', `${host}/32`];
  const { open } = tmux({ env, cwd: repo });
  const terminal = await open([process.execPath, cli, 'start', '--id', 'box', ...access, ...obeys]);
  await terminal.sees('ready');
  // Longer than an idle host or gateway waits.
  await terminal.type(`sleep 8; curl -sS -H "x-api-key: $KEY" https://${host}:${server.address().port}; exit\r`);
  await terminal.sees('exit');
  const childOf = (pid) => Number(execFileSync('pgrep', ['-P', `${pid}`, '-f', cli], { encoding: 'utf8' }));
  const command = childOf(await terminal.state('#{pane_pid}'));
  for (const pid of [childOf(command), command]) process.kill(pid, 'SIGKILL');
  await once(server, 'request');
  expect((await sandbay('logs', '-f', 'box')).stdout).toContain('got real\n');
});

test.for([
  ['node18', []],
  ['jail', ['--isolate']],
])(
  'a program outlives a broken link to a machine with %s %j',
  { timeout: 240_000 },
  async ([tools, flags], { skip }) => {
    skip(...onlyIfThorough);
    const { env, repo, sandbay, sshd, ...server } = await userWithServer(tools);
    const on = [...server.on, ...flags];
    const { open } = tmux({ env, cwd: repo });
    const first = await open([process.execPath, cli, 'start', '--id', 'box', ...on, ...obeys]);
    await first.sees('ready');
    await first.type('echo new > made; echo "wrote $?"\r');
    await first.sees('wrote 0');
    await sshd.kill();
    await first.type('\x1c');
    await first.sees('[exit 0]');
    await sshd.restart();

    const second = await open([process.execPath, cli, 'attach', 'box', ...on]);
    await second.sees('wrote 0');
    await sandbay('stop', 'box', ...on);
    await second.sees('[exit 129]');
    expect((await sandbay('logs', 'box', ...on)).stdout).toContain('wrote 0\n');
    expect((await sandbay('diff', 'box', ...on)).stdout).toContain('+new');
    expect((await sandbay('rm', 'box', ...on)).code).toBe(0);
  },
);

test('a program runs on in a Coder workspace', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { coderBinary, url, token, env: settings } = new StandIn().add('dev').options;
  const { sandbay, home, env } = user();
  symlinkSync(coderBinary, join(home, 'coder'));
  Object.assign(env, settings, { PATH: `${home}:${env.PATH}`, CODER_URL: url, CODER_SESSION_TOKEN: token });
  const on = ['--on', 'coder://dev'];
  await sandbay('start', '--detach', '--id', 'box', ...on, ...sh('sleep 1; cat README.md; exit 3'));
  expect(await sandbay('wait', 'box', ...on)).toMatchObject({ code: 3 });
  expect((await sandbay('logs', 'box', ...on)).stdout).toBe('hello\n');
  expect((await sandbay('rm', 'box', ...on)).code).toBe(0);
});

test('a machine without Node is refused, and nothing is left there', async ({ skip }) => {
  skip(...onlyIfThorough);
  const { sandbay, on } = await userWithServer('no-node');
  const { stdout } = await sandbay('start', '--detach', '--json', ...on, '--', 'true');
  expect(JSON.parse(stdout).error).toMatchObject({ code: 'Unsupported', message: expect.stringContaining('Node 18') });
  expect((await sandbay('ls', '--json', ...on)).stdout).toBe('[]\n');
});
