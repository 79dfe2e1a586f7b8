import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Effect } from 'effect';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { local, ssh } from '../core/index.ts';
import { hideOwnSshFiles } from '../core/places/ssh/fixtures/machine.ts';
import { startSshd } from '../core/places/ssh/fixtures/sshd.ts';
import { unwrap } from '../core/support/errors/result.ts';
import { listenOnLoopback } from '../core/support/streams/socket.ts';
import { fromHarnessProvider, toHarnessProvider, toHarnessSession } from './ai-sdk/index.ts';
import { Sandbox } from './effect/index.ts';
import { toSandboxProvider } from './tanstack/index.ts';

const stranger = { uid: 54_321, gid: 54_321, cwd: '/' };

const fetchAs = (user, url) =>
  new Promise((resolve) => {
    const env = { PATH: process.env.PATH };
    execFile('curl', ['-qsg', url], { ...user, env }, (error, stdout) => resolve(error ? 'refused' : stdout));
  });

/** What the caller's own user gets, and what another does. */
const outcomes = async (url) => [await fetchAs({}, url), await fetchAs(stranger, url)];
const [ownOnly, open] = [
  ['served', 'refused'],
  ['served', 'served'],
];

const canBeAnother = process.platform === 'linux' && process.getuid() === 0;

describe.runIf(canBeAnother)('another user of the machine, whom only root on Linux can play', () => {
  const server = createServer((_, response) => response.end('served'));
  let [directory, port, provider, sandbox] = [];
  beforeAll(async () => {
    directory = mkdtempSync(join(tmpdir(), 'sandbay-test-'));
    port = await listenOnLoopback(server, 0);
    provider = local({ directory });
    sandbox = await unwrap(provider.create({ id: 'shared', ports: [port] }));
  });
  afterAll(async () => {
    server.close();
    for (const { id } of await unwrap(provider.list())) await provider.destroy({ id });
    rmSync(directory, { recursive: true, force: true });
  });

  test('is refused by an endpoint, with one warning, unless it was opened to all', async () => {
    const warned = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    onTestFinished(() => warned.mockRestore());
    const own = await unwrap(sandbox.endpoint({ port }));
    expect(await outcomes((await unwrap(sandbox.endpoint({ port, anyUser: true }))).url)).toEqual(open);
    expect(await outcomes(own.url)).toEqual(ownOnly);
    expect(warned.mock.calls.map(([message]) => message)).toEqual([expect.stringMatching(/54321.*anyUser/)]);
  });

  test('is told from the caller over an IPv6 socket, as Java opens them', async ({ skip }) => {
    const url = `http://[::ffff:127.0.0.1]:`;
    if ((await fetchAs({}, url + port)) !== 'served') skip('This machine has no IPv6.');
    expect(await outcomes(url + (await unwrap(sandbox.endpoint({ port }))).port)).toEqual(ownOnly);
  });

  test('does not pass for root by hanging up before it is seen', async () => {
    const endpoint = await unwrap(sandbox.endpoint({ port }));
    const paths = [];
    server.on('request', ({ url }) => paths.push(url));
    // This process accepts nothing until the other has gone.
    const script = 'printf "GET /blind HTTP/1.0\\r\\n\\r\\n" >"/dev/tcp/127.0.0.1/$0"; sent=$?; sleep 0.1; exit $sent';
    expect(spawnSync('bash', ['-c', script, String(endpoint.port)], stranger).status).toBe(0);
    await once(connect(endpoint.port, '127.0.0.1').resume().end('GET /own HTTP/1.0\r\n\r\n'), 'close');
    await fetchAs({}, `${endpoint.url}/last`);
    expect(paths).toEqual(['/own', '/last']);
  });

  test.each([undefined, true])('meets the same in each framework, with anyUser %s', async (anyUser) => {
    const urls = [
      (await toHarnessSession(sandbox, { anyUser }).getPortEndpoint({ port })).url,
      (await Effect.runPromise(Sandbox.make(sandbox).endpoint(port, 'http', { anyUser }))).url,
      (await await (await toSandboxProvider(provider, { anyUser }).create({ id: 'shared' })).ports.connect(port)).url,
      (await (await toHarnessProvider(provider, { anyUser }).createSession()).getPortEndpoint({ port })).url,
    ];
    for (const url of urls) expect(await outcomes(url)).toEqual(anyUser ? open : ownOnly);
  });

  test('is refused by an endpoint of another package’s sandbox', async () => {
    const theirs = fromHarnessProvider(toHarnessProvider(provider));
    const foreign = await unwrap(theirs.create({ ports: [port] }));
    onTestFinished(() => foreign.destroy());
    expect(await outcomes((await unwrap(foreign.endpoint({ port }))).url)).toEqual(ownOnly);
  });

  async function throughTunnels(owner) {
    for (const anyUser of [undefined, true]) {
      await using tunnel = await unwrap(owner.reverseTunnel({ port, anyUser }));
      expect(await outcomes(`http://127.0.0.1:${tunnel.port}`)).toEqual(anyUser ? open : ownOnly);
    }
  }

  test('is refused by a reverse tunnel of the host, unless it was opened to all', () => throughTunnels(sandbox));

  test('is refused by a reverse tunnel of sshd, on a machine without Node', async () => {
    const sshd = await startSshd({ tools: 'busybox' });
    onTestFinished(() => sshd.stop());
    hideOwnSshFiles(sshd.directory);
    const bare = await unwrap(ssh(sshd.options).create());
    expect(bare.capabilities.detach).toBe(false);
    await throughTunnels(bare).finally(() => bare.destroy());
  });
});
