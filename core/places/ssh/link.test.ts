import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import ssh2 from 'ssh2';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { thorough } from '../../../scripts/fixtures/thorough.ts';
import { quote } from '../../machine/shell/quote.ts';
import { listenOnLoopback } from '../../support/streams/socket.ts';
import { ssh2Remote } from '../ssh2/remote.ts';
import { sshDial } from './dial.ts';
import { clients } from './fixtures/clients.ts';
import { hideOwnSshFiles } from './fixtures/machine.ts';
import { startRelay } from './fixtures/relay.ts';
import { startSshd } from './fixtures/sshd.ts';
import { toolchain } from './fixtures/tools.ts';

let usual, strict;
beforeAll(async () => {
  const path = '/usr/bin:/bin';
  usual = await startSshd({ path });
  hideOwnSshFiles(usual.directory);
  strict = await startSshd({
    path,
    shell: toolchain('tcsh', 'tcsh'),
    config: ['MaxSessions 1', 'AllowTcpForwarding no'],
  });
});
afterAll(() => Promise.all([usual.stop(), strict.stop()]));

async function linkBy(client, options) {
  const remote = await sshDial({ ...options, ...clients[client] })(undefined);
  onTestFinished(remote.close);
  return remote;
}

describe.each(Object.keys(clients))('through %s', (client) => {
  const link = ({ options }) => linkBy(client, options);

  test.each([1, 3000])('sh and tcsh both pass on a script of %i lines, and its input', async (lines) => {
    const awkward = `it's \\\\ \\n !! %s $HOME \`x\` "é\u{1F600}" \\047\n`.repeat(lines);
    for (const server of [usual, strict]) {
      const { stdio, stderr, exit } = await (await link(server)).open(
        `printf %s ${quote(awkward)}; cat; echo $# >&2; exit 3`,
      );
      stdio.end('input');
      expect(await Promise.all([text(stdio), text(stderr), exit])).toEqual([`${awkward}input`, '0\n', 3]);
    }
  });

  test('death by a signal is not success, and 255 is no lost link', async () => {
    const remote = await link(usual);
    expect(await (await remote.open('kill -9 $$')).exit).toBe(137);
    expect(await (await remote.open('exit 255')).exit).toBe(255);
  });

  test('a refused session or forwarding names the server’s setting', async () => {
    const remote = await link(strict);
    const refusal = (code, setting) => ({ code, message: expect.stringContaining(setting) });
    const { stdio, exit } = await remote.open('cat');
    await expect(remote.open('true')).rejects.toMatchObject(refusal('LimitExceeded', 'MaxSessions'));
    await expect(remote.connect(usual.options.port)).rejects.toMatchObject(
      refusal('PermissionDenied', 'AllowTcpForwarding'),
    );
    await expect(remote.listen(0, () => {})).rejects.toMatchObject(refusal('PermissionDenied', 'AllowTcpForwarding'));
    stdio.destroy();
    await exit;
    expect(await (await remote.open('true')).exit).toBe(0);
  });

  test('connections go both ways, with a half-close', async () => {
    const remote = await link(usual);
    const listener = await remote.listen(0, (socket, from) => {
      expect(from).toEqual({ address: '127.0.0.1', port: expect.any(Number) });
      const chunks = [];
      socket.on('data', (chunk) => chunks.push(chunk)).on('end', () => socket.end(`got ${chunks.join('')}`));
    });
    expect(await text((await remote.connect(listener.port)).end('this'))).toBe('got this');
    await listener.close();
    await expect(remote.connect(listener.port)).rejects.toMatchObject({ code: 'NotFound' });

    const server = createServer((socket) => socket.destroy());
    await expect(remote.listen(await listenOnLoopback(server, 0), () => {})).rejects.toMatchObject({
      code: 'AlreadyExists',
    });
    server.close();
  });

  test.each(thorough ? ['cut', 'silence'] : ['cut'])(
    'a link that is lost (%s) gives neither an exit code nor an end of output',
    async (fault) => {
      const relay = await startRelay(usual.options.port);
      onTestFinished(relay.stop);
      const configFile = `${usual.directory}/keepalive`;
      writeFileSync(configFile, 'ServerAliveInterval 1\nServerAliveCountMax 2\n');
      const remote = await linkBy(client, { ...usual.through(relay.port), configFile });
      const { stdio, exit } = await remote.open('cat');
      relay[fault]();
      for (const pending of [text(stdio), exit, remote.open('true')].map((each) => each.catch((error) => error)))
        expect(await pending).toMatchObject({ code: 'ConnectionLost' });
    },
  );
});

test('an idle link of ssh2 is kept alive by answers to its keepalives', async () => {
  const { host, port, username, identityFile } = usual.options;
  const sock = connect(port, host);
  const remote = await ssh2Remote(
    { sock, username, privateKey: readFileSync(identityFile) },
    { keepalive: { intervalMs: 5, count: 1000 } },
  );
  for (let answers = 0; answers < 10; answers += 1) await once(sock, 'data');
  expect(remote.closed.aborted).toBe(false);
  remote.close();
  expect(remote.closed.reason.code).toBe('Closed');
});

test('a download widens ssh2’s window, and a reader that stalls loses nothing', async () => {
  const size = 12 * 2 ** 20;
  const exec = vi.spyOn(ssh2.Client.prototype, 'exec');
  onTestFinished(() => exec.mockRestore());
  const { stdio } = await (await linkBy('ssh2', usual.options)).open(`head -c ${size} /dev/zero`);
  const [channel] = Object.values(exec.mock.contexts[0]._chanMgr._channels);
  let bytes = 0;
  for await (const chunk of stdio) {
    const stalls = bytes < 2 ** 21 && bytes + chunk.length >= 2 ** 21;
    bytes += chunk.length;
    if (!stalls) continue;
    await expect.poll(() => channel.incoming.window, { interval: 10, timeout: 20_000 }).toBe(0);
    expect(channel.readableLength).toBeGreaterThan(4 * 2 ** 20);
    expect(channel.readableLength).toBeLessThanOrEqual(8 * 2 ** 20);
  }
  expect(bytes).toBe(size);
});
