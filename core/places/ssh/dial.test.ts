import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import ssh2 from 'ssh2';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { listenOnLoopback } from '../../support/streams/socket.ts';
import { sshDial } from './dial.ts';
import { clients } from './fixtures/clients.ts';
import { newKey, startSshd } from './fixtures/sshd.ts';
import { toolchain } from './fixtures/tools.ts';

let sshd, home, name, keys, ecdsaHostKey;
/** From `openssl passwd -6`. */
const hunter2 = '$6$sandbay$pdjrK6cqw.mYoilPmJRE/YQQhz/iXoony2iDx4BabHk68gakl.L//MQhZJO2DGU2MCZARo9XRM6ZZ7EZUtd981';
const run = (tool, ...args) => execFileSync(toolchain('openssh', tool), args, { encoding: 'utf8', stdio: 'pipe' });
const own = (file) => join(home, '.ssh', file);
const write = (file, content) => fs.writeFileSync(own(file), content, { mode: 0o600 });
const key = (file) => join(keys, file);

beforeAll(async () => {
  keys = fs.mkdtempSync(join(tmpdir(), 'sandbay-keys-'));
  ecdsaHostKey = newKey(key('host'), { type: 'ecdsa' });
  const config = [
    `HostKey "${key('host')}"`,
    'PasswordAuthentication yes',
    'RekeyLimit 256K',
    'PermitOpen 127.0.0.1:*',
  ];
  sshd = await startSshd({ path: '/usr/bin:/bin', config });
  name = `[127.0.0.1]:${sshd.options.port}`;
  run('ssh-keygen', '-q', '-a', '1', '-t', 'ecdsa', '-N', 'open sesame', '-f', key('locked'));
  run('ssh-keygen', '-q', '-a', '1', '-t', 'ed25519', '-N', 'other', '-f', key('stranger'));
  run('ssh-keygen', '-q', '-t', 'rsa', '-b', '2048', '-m', 'PEM', '-N', '', '-f', key('rsa'));
  for (const file of ['locked.pub', 'rsa.pub']) fs.appendFileSync(sshd.authorizedKeys, fs.readFileSync(key(file)));
  fs.rmSync(key('locked.pub'));
});
afterAll(async () => {
  await sshd.stop();
  fs.rmSync(keys, { recursive: true });
});
beforeEach(() => {
  home = fs.mkdtempSync(join(keys, 'home-'));
  fs.mkdirSync(own(''));
  write('known_hosts', `${name} ${sshd.hostKey}\n`);
  const path = `${dirname(toolchain('openssh', 'ssh'))}:${process.env.PATH}`;
  vi.stubEnv('HOME', home).stubEnv('SSH_AUTH_SOCK', '').stubEnv('SHELL', '/bin/sh').stubEnv('PATH', path);
});
afterEach(() => vi.unstubAllEnvs());

const direct = (more = {}) => ({ host: `${sshd.options.username}@127.0.0.1:${sshd.options.port}`, ...more });
async function works(options, dial = sshDial(options)) {
  const remote = await dial(undefined);
  // Enough for the server to renew the session's keys.
  const output = await text((await remote.open('head -c 600000 /dev/zero')).stdio).finally(remote.close);
  expect(output.length).toBe(600_000);
}
const failure = (options, signal?) =>
  sshDial(options)(signal).then(
    (remote) => remote.close(),
    (error) => error,
  );
const account = () =>
  `Host *\nHostName 127.0.0.1\nPort ${sshd.options.port}\nUser ${sshd.options.username}\nIdentityFile ${sshd.options.identityFile}\n`;
async function listening(server) {
  onTestFinished(() => void server.close());
  return listenOnLoopback(server, 0);
}

test('an alias goes through a chain of jump hosts', async () => {
  write('config', `Host far\nProxyJump one,two\nHost one\nProxyJump zero\n${account()}`);
  const logins = () => sshd.log().split('Accepted publickey').length;
  const before = logins();
  await works({ host: 'far' });
  await expect.poll(logins).toBe(before + 4);
});

test('a circle of jump hosts is named', async () => {
  write('config', `Host a\nProxyJump b\nHost b\nProxyJump a\n${account()}`);
  expect(await failure({ host: 'a' })).toMatchObject({
    code: 'InvalidInput',
    message: expect.stringContaining('circle'),
  });
});

test('a ProxyCommand carries the connection, and its complaint is passed on', async () => {
  write(
    'relay.cjs',
    `process.stdin.pipe(require('net').connect(${sshd.options.port}, process.argv[2])).pipe(process.stdout)`,
  );
  const proxies = `Host good\nPort 1\nHostKeyAlias box\nProxyCommand "${process.execPath}" ${own('relay.cjs')} %h\nHost bad\nProxyCommand sh -c 'echo sign in first >&2' token123\n`;
  write('config', proxies + account());
  write('known_hosts', `box ${sshd.hostKey}`);
  await works({ host: 'good' });
  await works({ host: 'good', ...clients.ssh2 });
  const error = await failure({ host: 'bad' });
  expect(error).toMatchObject({ code: 'Unavailable', message: expect.stringContaining('sign in first') });
  expect(error.message).not.toContain('token123');
});

test('a usual key file is found, also when saved with CRLF and a BOM', async () => {
  expect(await failure(direct())).toMatchObject({ code: 'Authentication', retryable: false });
  write('id_rsa', `\uFEFF${fs.readFileSync(key('rsa'), 'utf8').replaceAll('\n', '\r\n')}\r\n`);
  vi.stubEnv('SSH_AUTH_SOCK', own('no-agent'));
  await works(direct());
});

test('a passphrase is asked for once, and only for a key that the server takes', async () => {
  write('config', `IdentityFile ${key('stranger')}\nIdentityFile ${key('locked')}\n`);
  const passphrase = vi.fn(async () => 'open sesame');
  const dial = sshDial(direct({ passphrase }));
  await works({}, dial);
  await works({}, dial);
  expect(passphrase.mock.calls).toEqual([[{ file: key('locked') }]]);
  expect((await failure(direct())).message).toContain('is locked');
  const wrong = await failure(direct({ passphrase: 'hunter2' }));
  expect(wrong).toMatchObject({ code: 'Authentication', message: expect.stringContaining('does not unlock') });
  expect(wrong.message).not.toContain('hunter2');
});

test('the agent signs, within IdentityAgent and IdentitiesOnly', async () => {
  const socket = join(home, 'a');
  const agent = spawn(toolchain('openssh', 'ssh-agent'), ['-D', '-a', socket]);
  onTestFinished(() => void agent.kill());
  await once(agent.stdout, 'data');
  vi.stubEnv('SSH_AUTH_SOCK', socket);
  run('ssh-add', key('rsa'));
  await works(direct());
  write('config', 'IdentityAgent none\n');
  expect((await failure(direct())).code).toBe('Authentication');
  vi.stubEnv('SSH_AUTH_SOCK', '');
  write('config', `IdentityAgent ${socket}\nIdentitiesOnly yes\n`);
  expect((await failure(direct())).code).toBe('Authentication');
  await works(direct({ identityFile: key('rsa.pub') }));
});

// Only on Linux is the server's account made up, so that it can be given a password.
test.runIf(process.platform === 'linux')(
  'a password logs in, also as a second factor, and never goes to a jump host',
  async () => {
    const strict = await startSshd({
      path: '/usr/bin:/bin',
      config: ['PasswordAuthentication yes', 'AuthenticationMethods publickey,password'],
    });
    onTestFinished(strict.stop);
    for (const { directory } of [sshd, strict]) {
      const passwd = join(directory, 'passwd');
      fs.writeFileSync(
        passwd,
        fs.readFileSync(passwd, 'utf8').replace('*', () => hunter2),
      );
    }
    await works(direct({ password: 'hunter2' }));
    write('config', `Host far\nProxyJump gate\nPubkeyAuthentication no\n${account()}`);
    await works({ host: 'far', password: 'hunter2' });
    write('config', '');
    await works({ ...strict.options, password: () => 'hunter2' });
    const wrong = await failure(direct({ password: 'hunter3' }));
    expect(wrong).toMatchObject({ code: 'Authentication', message: expect.not.stringContaining('hunter3') });
    write('config', `Host far\nProxyJump ${direct().host}\n`);
    expect((await failure({ host: 'far', password: 'hunter2' })).message).toContain('nothing to try');
  },
);

// sshd has prompts only through PAM, which needs root and the machine's own configuration.
test('a function answers the server’s prompts, and may take its time', async () => {
  const server = new ssh2.Server({ hostKeys: [fs.readFileSync(key('host'))] }, (client) =>
    client
      .on('error', () => {})
      .on('authentication', (context) =>
        context.method === 'keyboard-interactive'
          ? context.prompt(['Password: ', 'Code: '], (answers) =>
              `${answers}` === 'hunter2,123' ? context.accept() : context.reject(),
            )
          : context.reject(['keyboard-interactive']),
      ),
  );
  const options = {
    host: '127.0.0.1',
    port: await listening(createServer((socket) => server.injectSocket(socket))),
    acceptNewHostKey: true,
  };
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const password = ({ prompt }) => vi.advanceTimersByTime(60_000) && (prompt === 'Code: ' ? '123' : 'hunter2');
  expect(await failure({ ...options, password })).toBeUndefined();
  expect((await failure({ ...options, password: 'hunter2' })).message).toContain('"Code: "');
});

describe.each(Object.entries(clients))('%s', (client, chosen) => {
  const withKey = (more = {}) => direct({ identityFile: sshd.options.identityFile, ...chosen, ...more });

  // OpenSSH reads known_hosts itself.
  const ownReading = client === 'OpenSSH' ? { tags: 'thorough' } : {};

  test.each([
    ['CRLF, a BOM and blank lines', () => `\uFEFF${name} ${sshd.hostKey}\r\n\r\n# note\r\nbroken\r\n`],
    ['a wildcard', () => `other,[127.0.0.?]:* ${sshd.hostKey} comment`],
    ['no port', () => `127.0.0.1 ${sshd.hostKey}`],
    ['only a less preferred kind of key', () => `${name} ${ecdsaHostKey}`],
  ])('a host is known from a file with %s', ownReading, async (_, content) => {
    write('known_hosts', content());
    await works(withKey());
  });

  test('a host is known from an entry that OpenSSH hashed', ownReading, async () => {
    run('ssh-keygen', '-H', '-f', own('known_hosts'));
    await works(withKey());
  });

  test('an unknown key is refused with its fingerprint, or recorded as OpenSSH would', async () => {
    write('known_hosts', `*,!${name},!127.0.0.1 ${sshd.hostKey}`);
    const [, fingerprint] = run('ssh-keygen', '-l', '-f', own('known_hosts')).split(' ');
    const error = await failure(withKey());
    expect(error).toMatchObject({ code: 'Authentication', details: { hostKey: 'unknown', fingerprint } });
    expect(error.message).toContain(fingerprint);
    write('config', 'HashKnownHosts yes\n');
    await works(withKey({ acceptNewHostKey: true }));
    expect(run('ssh-keygen', '-F', name, '-f', own('known_hosts'))).toMatch(/line 2\s+\|1\|/);
    await works(withKey());
  });

  test.each([
    ['changed', () => `${name} ${fs.readFileSync(key('stranger.pub'))}`],
    ['changed', () => `${name} ${fs.readFileSync(key('rsa.pub'))}`],
    ['changed', () => `\uFEFF${name} ${fs.readFileSync(key('stranger.pub'))}`],
    ['revoked', () => `${name} ${sshd.hostKey}\n@revoked * ${sshd.hostKey}`],
  ])('a key that is %s is refused whatever the options (%#)', async (hostKey, content) => {
    write('known_hosts', content());
    write('config', 'StrictHostKeyChecking no\n');
    for (const options of [withKey(), withKey({ acceptNewHostKey: true })])
      expect(await failure(options)).toMatchObject({ code: 'Authentication', details: { hostKey } });
    expect(fs.readFileSync(own('known_hosts'), 'utf8')).toBe(content());
  });

  test('a jump host that forbids the forwarding is named, and not tried again', async () => {
    write('config', `Host far\nHostName 127.0.0.2\nProxyJump gate\n${account()}`);
    expect(await failure({ host: 'far', ...chosen })).toMatchObject({
      code: 'Unavailable',
      retryable: false,
      message: expect.stringContaining('forbids forwarding'),
    });
  });

  test('a server that hangs up or stays silent is unavailable, and the wait can be aborted', async () => {
    const at = (port) => ({ host: '127.0.0.1', port, ...chosen });
    const server = createServer((socket) => socket.destroy());
    const rude = await listenOnLoopback(server, 0);
    expect(await failure(at(rude))).toMatchObject({ code: 'Unavailable', retryable: true });
    await once(server.close(), 'close');
    expect(await failure(at(rude))).toMatchObject({ code: 'Unavailable', details: { errno: 'ECONNREFUSED' } });
    const silent = at(await listening(createServer((socket) => socket.on('error', () => {}).resume())));
    expect((await failure({ ...silent, connectTimeoutMs: 50 })).message).toContain('no answer within 50 ms');
    expect((await failure(silent, AbortSignal.timeout(50))).code).toBe('Aborted');
  });
});

test('ssh2 takes no new key from a host that has an authority', async () => {
  write('known_hosts', `@cert-authority * ${ecdsaHostKey}`);
  const error = await failure(direct({ ...clients.ssh2, acceptNewHostKey: true }));
  expect(error).toMatchObject({ code: 'Authentication', details: { hostKey: 'unknown' } });
});
