import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { thorough } from '../../../../scripts/fixtures/thorough.ts';
import { listenOnLoopback } from '../../../support/streams/socket.ts';
import { sshDial } from '../dial.ts';
import { clients, pathWithOpenSsh } from '../fixtures/clients.ts';
import { newKey, startSshd } from '../fixtures/sshd.ts';
import { toolchain } from '../fixtures/tools.ts';

const folder = fs.mkdtempSync(join(tmpdir(), 'sandbay-openssh-'));
const file = (name) => join(folder, name);
const program = (name) => toolchain('openssh', name);
const keygen = (...args) => execFileSync(program('ssh-keygen'), ['-q', ...args], { encoding: 'utf8' });
function write(name, content, mode = 0o600) {
  fs.writeFileSync(file(name), content, { mode });
  return file(name);
}

let sshd, quantum, authority;
beforeAll(async () => {
  authority = newKey(file('authority'));
  for (const name of ['host', 'certified', 'stranger']) newKey(file(name));
  keygen('-s', file('authority'), '-I', 'host', '-h', '-n', '127.0.0.1', file('host.pub'));
  keygen('-t', 'rsa', '-b', '2048', '-N', '', '-f', file('rsa'));
  keygen('-a', '1', '-t', 'ed25519', '-N', 'open sesame', '-f', file('locked'));
  const path = '/usr/bin:/bin';
  const config = [
    ...[`TrustedUserCAKeys ${file('authority.pub')}`, 'Ciphers aes128-ctr,aes256-ctr'],
    ...['AcceptEnv FROM_*', 'PasswordAuthentication yes'],
  ];
  const certified = [`HostKey ${file('host')}`, `HostCertificate ${file('host-cert.pub')}`];
  [sshd, quantum] = await Promise.all([
    startSshd({ path, config }),
    startSshd({ path, config: ['KexAlgorithms mlkem768x25519-sha256', ...certified] }),
  ]);
  keygen('-s', file('authority'), '-I', 'user', '-n', sshd.options.username, file('certified.pub'));
  for (const name of ['rsa.pub', 'locked.pub']) fs.appendFileSync(sshd.authorizedKeys, fs.readFileSync(file(name)));
});
afterAll(async () => {
  await Promise.all([sshd.stop(), quantum.stop()]);
  fs.rmSync(folder, { recursive: true });
});
beforeEach(() => {
  const path = `${dirname(program('ssh'))}:${process.env.PATH}`;
  vi.stubEnv('HOME', folder).stubEnv('SSH_AUTH_SOCK', '').stubEnv('SHELL', '/bin/sh').stubEnv('PATH', path);
});
afterEach(() => vi.unstubAllEnvs());

/** A config for the alias `box`, in which `lines` win. */
function box(lines, { server = sshd, key = server.options.identityFile } = {}) {
  const { port, username, knownHostsFile } = server.options;
  const usual = [`HostName 127.0.0.1`, `Port ${port}`, `User ${username}`, `UserKnownHostsFile ${knownHostsFile}`];
  return { host: 'box', configFile: write('config', [...lines, ...usual, `IdentityFile ${key}`, ''].join('\n')) };
}
const plainSsh = ({ configFile }, ...args) =>
  spawnSync(program('ssh'), ['-F', configFile, '-oBatchMode=yes', 'box', ...args], { encoding: 'utf8' });

/** What the script prints, or the error. */
async function outcome(options, script = 'echo in') {
  const remote = await sshDial(options)(undefined).catch((error) => error);
  if (remote instanceof Error) return remote;
  return text((await remote.open(script)).stdio).finally(remote.close);
}

async function agentWith(...keys) {
  const socket = join(fs.mkdtempSync(file('agent-')), 'a');
  const agent = spawn(program('ssh-agent'), ['-D', '-a', socket]);
  onTestFinished(() => void agent.kill());
  await once(agent.stdout, 'data');
  vi.stubEnv('SSH_AUTH_SOCK', socket);
  execFileSync(program('ssh-add'), ['-q', ...keys]);
}

describe('what only OpenSSH’s client can do', () => {
  test('a user certificate logs in', async () => {
    expect(await outcome(box([], { key: file('certified') }))).toBe('in\n');
  });

  test('a host certificate is trusted, on a server with only post-quantum key exchange', async () => {
    const known = write('authorities', `@cert-authority [127.0.0.1]:* ${authority}\n`);
    expect(await outcome(box([`UserKnownHostsFile ${known}`], { server: quantum }))).toBe('in\n');
    expect(await outcome({ ...box([], { server: quantum }), ...clients.ssh2 })).toMatchObject({ code: 'Unavailable' });
  });

  test('SetEnv and SendEnv arrive, and no other variable does', async () => {
    vi.stubEnv('FROM_SENT', 'sent').stubEnv('FROM_PRIVATE', 'private');
    // More than a client can hand to its master.
    for (const name of ['A', 'B', 'C']) vi.stubEnv(`LARGE_${name}`, 'x'.repeat(100_000));
    const options = box(['SetEnv FROM_SET="a b"', 'SendEnv FROM_SENT']);
    expect(await outcome(options, 'env | grep ^FROM_ | sort')).toBe('FROM_SENT=sent\nFROM_SET=a b\n');
  });

  test('a login that needs a person uses their running ControlMaster, and leaves it running', async () => {
    const options = box([`ControlPath ${file('shared')}`], { key: file('stranger') });
    const master = spawn(program('ssh'), ['-F', options.configFile, '-MN', '-i', sshd.options.identityFile, 'box']);
    onTestFinished(() => void master.kill());
    await expect.poll(() => fs.existsSync(file('shared')), { timeout: 20_000 }).toBe(true);
    expect(await outcome(options)).toBe('in\n');
    expect(plainSsh(options, 'true').status).toBe(0);
    const behindGate = ['Host box', `ControlPath ${file('shared')}`, 'ProxyJump gate', 'Host *'];
    expect(await outcome(box(behindGate, { key: file('stranger') }))).toBe('in\n');
  });
});

describe.each(Object.entries(clients))('a config that forbids the login stops %s', (client, chosen) => {
  test.each([
    ['Ciphers aes256-gcm@openssh.com', 'Unavailable'],
    ['KexAlgorithms diffie-hellman-group1-sha1', client === 'ssh2' ? 'Unsupported' : 'Unavailable'],
    ['HostKeyAlgorithms -ssh-ed25519*', 'Unavailable'],
    ['PubkeyAuthentication no', 'Authentication'],
    ['PreferredAuthentications password', 'Authentication'],
    ['PubkeyAcceptedAlgorithms ssh-ed25519', 'Authentication'],
    ['RequiredRSASize 3072', 'Authentication'],
  ])('%s', async (line, code) => {
    const options = box([line], { key: file('rsa') });
    if (thorough && client === 'OpenSSH') expect(plainSsh(options, 'true').status).toBe(255);
    expect(await outcome({ ...options, ...chosen })).toMatchObject({ code });
  });

  test('RevokedHostKeys', async () => {
    const error = await outcome({ ...box([`RevokedHostKeys ${write('revoked', sshd.hostKey)}`]), ...chosen });
    const fingerprint = keygen('-l', '-f', file('revoked')).split(' ')[1];
    expect(error).toMatchObject(
      client === 'ssh2'
        ? { code: 'Unsupported', message: expect.stringContaining('RevokedHostKeys') }
        : { code: 'Authentication', details: { hostKey: 'revoked', fingerprint } },
    );
  });

  test('and one that only narrows it does not', async () => {
    const lines = ['Ciphers aes256-ctr', 'RequiredRSASize 2048', 'PubkeyAcceptedAlgorithms rsa-sha2-*'];
    expect(await outcome({ ...box(lines, { key: file('rsa') }), ...chosen })).toBe('in\n');
  });
});

test('without OpenSSH’s client, the config’s limits hold too', async () => {
  vi.stubEnv('PATH', folder);
  expect(await outcome(box(['Ciphers -aes128-*']))).toBe('in\n');
  expect(await outcome(box(['Ciphers -aes*-ctr']))).toMatchObject({ code: 'Unavailable' });
  expect(await outcome(box(['pubkeyauthentication=No']))).toMatchObject({ code: 'Authentication' });
  expect(await outcome(box(['RevokedHostKeys /dev/null']))).toMatchObject({ code: 'Unsupported' });
});

test('no agent, terminal, forward or command of the config takes part', async () => {
  await agentWith(file('stranger'));
  vi.stubEnv('DISPLAY', ':77');
  const taken = createServer();
  onTestFinished(() => void taken.close());
  const port = await listenOnLoopback(taken, 0);
  const options = box([
    ...[
      'ForwardAgent yes',
      'AddKeysToAgent yes',
      'ForwardX11 yes',
      'RequestTTY force',
      'RemoteCommand exit 9',
      'StdinNull yes',
    ],
    ...['SessionType subsystem', 'ForkAfterAuthentication yes', 'LogLevel QUIET', 'ExitOnForwardFailure yes'],
    ...['PermitLocalCommand yes', `LocalCommand touch ${file('made-command')}`],
    ...['ControlMaster auto', 'ControlPersist 60', `ControlPath ${file('made-master')}`],
    ...[`LocalForward ${file('made-local')} 127.0.0.1:${port}`, `DynamicForward 127.0.0.1:${port}`],
    `RemoteForward ${file('made-remote')} 127.0.0.1:${port}`,
  ]);
  const remote = await sshDial(options)(undefined);
  onTestFinished(remote.close);
  const { stdio } = await remote.open('echo "[$SSH_AUTH_SOCK$DISPLAY$SSH_TTY]"; cat');
  expect(await text(stdio.end('input'))).toBe('[]\ninput');
  expect(fs.readdirSync(folder).filter((name) => name.startsWith('made-'))).toEqual([]);
  expect(execFileSync(program('ssh-add'), ['-l'], { encoding: 'utf8' }).trim().split('\n')).toHaveLength(1);
});

test('nothing prompts for a host key, a passphrase or a password, also for a jump host', async () => {
  const askpass = write('askpass', `#!/bin/sh\ntouch ${file('asked')}; echo yes\n`, 0o700);
  vi.stubEnv('SSH_ASKPASS', askpass).stubEnv('SSH_ASKPASS_REQUIRE', 'force');
  const asking = ['BatchMode no', 'StrictHostKeyChecking ask'];
  const jump = ['Host box', 'ProxyJump gate', 'Host gate', 'UserKnownHostsFile /dev/null', 'Host *'];
  expect(await outcome(box([...asking, ...jump]))).toMatchObject({ details: { hostKey: 'unknown' } });
  expect(await outcome(box(asking, { key: file('locked') }))).toMatchObject({
    code: 'Authentication',
    retryable: false,
    message: expect.stringContaining('is locked'),
  });
  expect(fs.existsSync(file('asked'))).toBe(false);
  expect(sshd.log()).not.toContain('Failed password');
});

test('`identityFile` is the only key that logs in, whatever the config and the agent have', async () => {
  await agentWith(sshd.options.identityFile);
  expect(await outcome({ ...box([]), identityFile: file('rsa') })).toBe('in\n');
  await expect
    .poll(() =>
      sshd
        .log()
        .match(/Accepted publickey.*/g)
        .at(-1),
    )
    .toContain('RSA');
  expect(await outcome({ ...box([]), identityFile: file('stranger') })).toMatchObject({ code: 'Authentication' });
});

test('`identityFile` is told from a key of the config by its whole name, in any alphabet', async () => {
  const [accented, longer] = ['clé\\1', 'stranger_work'].map((name) =>
    write(name, fs.readFileSync(sshd.options.identityFile)),
  );
  expect(await outcome({ ...box([]), identityFile: accented })).toBe('in\n');
  const other = { ...box([], { key: longer }), identityFile: file('stranger') };
  expect(await outcome(other)).toMatchObject({ code: 'Authentication' });
});

test('`identityFile` logs in with its certificate, beside it or in a CertificateFile', async () => {
  const options = (lines) => box(lines, { key: file('stranger') });
  expect(await outcome({ ...options([]), identityFile: file('certified') })).toBe('in\n');
  const identityFile = write('apart', fs.readFileSync(file('certified')));
  write('apart.pub', fs.readFileSync(file('certified.pub')));
  const certificate = write('issued', fs.readFileSync(file('certified-cert.pub')));
  expect(await outcome({ ...options([`CertificateFile ${certificate}`]), identityFile })).toBe('in\n');
});

test('a changed host key is refused, however lax the config, and its file is named as it is', async () => {
  const knownHostsFile = write("josé's (hosts)", `[127.0.0.1]:${sshd.options.port} ${authority}\n`);
  const options = box(['StrictHostKeyChecking no', 'NoHostAuthenticationForLocalhost yes']);
  expect(await outcome({ ...options, knownHostsFile })).toMatchObject({
    details: { hostKey: 'changed' },
    message: expect.stringContaining(knownHostsFile),
  });
});

test('a new host key is taken only if it can be recorded, or the config throws it away', async () => {
  const options = { ...box([]), knownHostsFile: file('rsa/known_hosts'), acceptNewHostKey: true };
  expect((await outcome(options)).message).toContain('Cannot record the host key');
  expect(await outcome(box(['StrictHostKeyChecking no', 'UserKnownHostsFile /dev/null']))).toBe('in\n');
});

test('an agent that never answers does not hold up the login for good', async () => {
  const agent = createServer().listen(file('silent-agent'));
  vi.stubEnv('SSH_AUTH_SOCK', file('silent-agent')).useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const pending = outcome(box([]));
  const [asking] = await once(agent, 'connection');
  agent.close();
  const gone = once(asking.resume(), 'close');
  vi.advanceTimersByTime(100_000);
  expect(await pending).toMatchObject({ code: 'Unavailable', message: expect.stringContaining('no answer') });
  await gone;
});

test('a ProxyCommand that is still waiting goes when the caller is killed', { tags: 'thorough' }, async () => {
  const server = createServer().listen(file('proxy'));
  const proxy = write('proxy.cjs', `require('net').connect(process.argv[2]).resume()`);
  const options = box([`ProxyCommand "${process.execPath}" ${proxy} ${file('proxy')}`]);
  const script = 'await (await import(process.argv[1])).sshDial(JSON.parse(process.argv[2]))()';
  const dial = join(import.meta.dirname, '../dial.ts');
  const caller = spawn(process.execPath, ['--input-type=module', '-e', script, dial, JSON.stringify(options)]);
  const [waiting] = await once(server, 'connection');
  onTestFinished(() => void waiting.destroy());
  server.close();
  waiting.resume();
  caller.kill('SIGKILL');
  await expect.poll(() => waiting.closed, { timeout: 20_000 }).toBe(true);
});

test('paths and names arrive as they are', async () => {
  const odd = fs.mkdtempSync(file('a "b" %h ${HOME} \\ \'\n#'));
  const [identityFile, knownHostsFile] = [join(odd, 'key'), join(odd, 'new/known')];
  fs.copyFileSync(quantum.options.identityFile, identityFile);
  const options = { ...quantum.options, configFile: 'none', identityFile, knownHostsFile, acceptNewHostKey: true };
  expect(await outcome(options)).toBe('in\n');
  expect(fs.readFileSync(knownHostsFile, 'utf8')).toContain('ssh-ed25519');
  expect(await outcome({ ...options, username: 'a %h' })).toMatchObject({ code: 'Authentication' });
  await expect.poll(quantum.log).toContain('Invalid user a %h from');
});

test('a key file that others can read still logs in', async () => {
  const identityFile = write('mounted', fs.readFileSync(sshd.options.identityFile), 0o444);
  expect(await outcome({ ...sshd.options, configFile: 'none', identityFile })).toBe('in\n');
});

test('the client and its socket go when the caller is killed', { tags: 'thorough' }, async () => {
  const script = `const { sshDial } = await import(process.argv[1]);
    console.log((await sshDial(JSON.parse(process.argv[2]))()).socket);`;
  const dial = join(import.meta.dirname, '../dial.ts');
  const caller = spawn(process.execPath, ['--input-type=module', '-e', script, dial, JSON.stringify(box([]))]);
  onTestFinished(() => void caller.kill('SIGKILL'));
  const socket = String((await once(caller.stdout, 'data'))[0]).trim();
  expect(fs.statSync(socket).isSocket()).toBe(true);
  caller.kill('SIGKILL');
  await expect.poll(() => fs.existsSync(dirname(socket)), { timeout: 20_000 }).toBe(false);
});

test('a program with nothing else to wait for hears of a connection that ends as its first script starts', {
  tags: 'thorough',
}, async () => {
  const server = await startSshd({ path: '/usr/bin:/bin', config: ['ForceCommand kill -9 $PPID'] });
  onTestFinished(server.stop);
  const home = fs.mkdtempSync(file('home-'));
  fs.mkdirSync(join(home, '.ssh'));
  fs.copyFileSync(box([], { server }).configFile, join(home, '.ssh/config'));
  const args = [join(import.meta.dirname, '../../../../dist/cli.js'), 'doctor', '--on', 'ssh://box'];
  vi.unstubAllEnvs();
  const caller = spawn(process.execPath, args, { env: { PATH: pathWithOpenSsh(), HOME: home } });
  expect(await text(caller.stdout)).toMatch(/connection +missing +ConnectionLost/);
});

// Only Linux has bubblewrap.
test.runIf(process.platform === 'linux')('a caller whose /tmp is read-only logs in', { tags: 'thorough' }, async () => {
  const script = `const { sshDial } = await import(process.argv[1]);
    (await sshDial(JSON.parse(process.argv[2]))()).close();
    console.log('in');`;
  const node = [process.execPath, '--input-type=module', '-e', script, join(import.meta.dirname, '../dial.ts')];
  const caller = spawn('bwrap', ['--ro-bind', '/', '/', '--dev', '/dev', ...node, JSON.stringify(box([]))]);
  expect(await Promise.all([text(caller.stdout), text(caller.stderr)])).toEqual(['in\n', '']);
});
