import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { toolchain } from '../fixtures/tools.ts';
import { parseDestination } from './destination.ts';
import { readSettings } from './settings.ts';

const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'sandbay-ssh-config-')));
afterAll(() => fs.rmSync(home, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

function write(name, text) {
  const file = join(home, '.ssh', name);
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode: 0o600 });
  return file;
}

const config = `# Work
Include conf.d/*.conf missing

Host web? !web9
  hostname=%h.Example.test
  IdentityFile "~/my keys/%r"
  Include nested
  IdentitiesOnly yes # not the agent's
Host proxied
  ProxyCommand sh -c 'relay "%h"  %p' "a b" %%
  ProxyJump ignored
Match originalhost db,cache exec "test %n = db" !user root
  ProxyJump a@one:2200,two
  HostKeyAlias Database
  UserKnownHostsFile "~/known hosts" ~/.ssh/more
Match host *.example.test
  StrictHostKeyChecking accept-new
  IdentityAgent ~/agent.sock
Host *
  User everyone
  Port 2022
  IdentityFile ~/.ssh/last
`;

describe.each([
  ['with OpenSSH', `${dirname(toolchain('openssh', 'ssh'))}:/usr/bin:/bin`],
  ['without it', home],
])('%s', (_, path) => {
  beforeEach(() => {
    vi.stubEnv('HOME', home)
      .stubEnv('PATH', path)
      .stubEnv('SHELL', '/bin/sh')
      .stubEnv('SSH_AUTH_SOCK', join(home, 'usual.sock'));
    write('config', config);
    write('conf.d/b.conf', 'Host web1\nUser second\n');
    write('conf.d/a.conf', 'Host web1\nUser first\n');
    write('nested', 'Port 2200\nHost other\nPort 1\n');
  });
  const read = (host, file = join(home, '.ssh/config')) => readSettings(parseDestination(host), file);

  test.each([
    ['as it is', config],
    ['with CRLF', config.replaceAll('\n', '\r\n')],
    ['with a BOM', `\uFEFF${config}`],
  ])('an alias takes the first value from Include, Host and Match, %s', async (_, text) => {
    write('config', text);
    expect(await read('web1')).toMatchObject({
      hostname: 'web1.example.test',
      username: 'first',
      port: 2200,
      identityFiles: [join(home, 'my keys/first'), join(home, '.ssh/last')],
      identitiesOnly: true,
      acceptNewHostKey: true,
      agent: expect.stringMatching(/\/agent\.sock$/),
    });
  });

  test('a block that does not match has no effect, nor has what it includes', async () => {
    const plain = {
      port: 2022,
      username: 'everyone',
      acceptNewHostKey: false,
      agent: join(home, 'usual.sock'),
      proxyJump: [],
    };
    for (const host of ['web9', 'web', 'other', 'cache'])
      expect(await read(host)).toMatchObject({ ...plain, hostname: host });
    expect(await read('root@db:7')).toMatchObject({ username: 'root', port: 7, proxyJump: [] });
  });

  test('proxies keep their quotes and their order', async () => {
    expect(await read('proxied')).toMatchObject({
      proxyCommand: `sh -c 'relay "proxied"  2022' "a b" %`,
      proxyJump: [],
    });
    expect(await read('me@db')).toMatchObject({
      proxyJump: ['a@one:2200', 'two'],
      hostKeyAlias: 'database',
      userKnownHosts: [expect.stringMatching(/\/known hosts$/), join(home, '.ssh/more')],
    });
  });

  test('a config that is missing or includes itself is named', async () => {
    await expect(read('a', join(home, 'nope'))).rejects.toMatchObject({ code: 'InvalidInput', message: /nope/ });
    await expect(read('a', write('loop', 'Include loop\n'))).rejects.toMatchObject({ code: 'InvalidInput' });
  });
});

test.each([
  ['me@corp@host', { username: 'me@corp', host: 'host' }],
  ['ssh://me@[::1]:22', { username: 'me', host: '::1', port: 22 }],
  ['fe80::1', { host: 'fe80::1' }],
])('%s is a destination', (text, expected) => expect(parseDestination(text)).toEqual(expected));

test.each(['-oProxyCommand=x', 'me@-v', '-l@host', 'a;b', '$(x)@host', 'a b', 'host:0', 'host:x', 'me:hunter2@host'])(
  '%s is refused',
  (text) => {
    expect(() => parseDestination(text)).toThrow(
      expect.objectContaining({ code: 'InvalidInput', message: expect.not.stringContaining('hunter2') }),
    );
  },
);
