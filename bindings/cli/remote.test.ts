import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { StandIn } from '../../core/places/coder/fixtures/stand-in.ts';
import { gitFinding } from '../../core/runs/doctor/findings.ts';
import { parseSshAddress } from './address.ts';
import { userWithServer } from './fixtures/server.ts';
import { sh, user } from './fixtures/user.ts';

const statuses = ({ stdout }) =>
  Object.fromEntries(JSON.parse(stdout).findings.map(({ where, name, status }) => [`${where} ${name}`, status]));

test('a run over SSH, on a machine with git and no Node, ends in a patch', async () => {
  const { sandbay, git, on, sshd, ids } = await userWithServer('no-node');
  const ran = await sandbay('run', ...on, '--keep', '--id', 'box', ...sh('echo "$TEST_SSHD" > where; exit 3'));
  expect(ran).toMatchObject({ code: 3, stdout: expect.stringContaining(`+${sshd.directory}\n`) });
  expect(ran.stderr).toContain(`sandbay rm box ${on.join(' ')}`);
  git(['apply'], ran.stdout);
  expect(await ids()).toEqual([]);
  expect(await sandbay('exec', 'box', ...on, '--', 'cat', 'README.md')).toMatchObject({ code: 0, stdout: 'hello\n' });
  expect((await sandbay('ls', ...on)).stdout).toMatch(/box +my repo +sh +exited 3.* 1 file \+1 -0/);
  expect((await sandbay('rm', 'box', ...on)).code).toBe(0);
  expect((await sandbay('ls', '--json', ...on)).stdout).toBe('[]\n');
});

test('a run in a Coder workspace ends in a patch, and neither it nor doctor starts, stops or deletes one', async () => {
  const standIn = new StandIn().add('dev');
  const { coderBinary, url, token, env: settings } = standIn.options;
  const { sandbay, home, env } = user();
  symlinkSync(coderBinary, join(home, 'coder'));
  Object.assign(env, settings, { PATH: `${home}:${env.PATH}`, CODER_URL: url, CODER_SESSION_TOKEN: token });
  const on = ['--on', 'coder://dev'];

  const ran = await sandbay('run', ...on, ...sh('echo "$FROM_PROFILE" > new'));
  expect(ran).toMatchObject({ code: 0, stdout: expect.stringContaining('+yes\n') });
  expect(statuses(await sandbay('doctor', '--json', ...on))).toMatchObject({ 'target node': 'ok' });
  standIn.run('stop', 'dev');
  expect(await sandbay('doctor', ...on)).toMatchObject({ code: 1, stdout: expect.stringContaining('is stopped') });
  expect(['start', 'stop', 'delete'].flatMap((command) => standIn.calls(command))).toEqual([['stop', 'dev', '--yes']]);
});

test('doctor finds all well on a machine with Node and git, and writes nothing there', async () => {
  const { sandbay, on, sshd } = await userWithServer('node18');
  const seen = await sandbay('doctor', ...on);
  expect(seen).toMatchObject({ code: 0, stdout: expect.stringMatching(/ssh:\/\/\S+ +node +ok +18\./) });
  expect(readdirSync(sshd.home)).toEqual(['.profile']);
});

test.runIf(process.platform === 'linux')('doctor names what BusyBox lacks, and an unknown host key', async () => {
  const { sandbay, on, sshd } = await userWithServer('busybox');
  const bare = await sandbay('doctor', '--json', ...on);
  expect(bare).toMatchObject({ code: 1, stdout: expect.stringMatching(/lack detach.*Install Node 18.*Install git/) });
  expect(statuses(bare)).toMatchObject({ 'caller git': 'ok', 'target node': 'limited', 'target git': 'missing' });

  writeFileSync(sshd.options.knownHostsFile, '');
  const unknown = await sandbay('doctor', '--json', ...on);
  expect(unknown).toMatchObject({ code: 1, stdout: expect.stringContaining('SHA256:') });
  expect(statuses(unknown)).toMatchObject({ 'target connection': 'missing' });
});

test('doctor tells when this machine has neither git nor coder', async () => {
  const { sandbay, env } = user();
  env.PATH = '/nonexistent';
  const seen = await sandbay('doctor', '--json', '--on', 'coder://dev');
  expect(seen).toMatchObject({ code: 1, stdout: expect.stringMatching(/"remedy":"[^}]*coder/) });
  expect(statuses(seen)).toMatchObject({ 'caller git': 'missing', 'target connection': 'missing' });
});

test('versions of git are compared as numbers', () => {
  const versions = ['2.9.5', '2.30.9', '2.31.0', '2.100.0', '3.0.0'];
  expect(versions.filter((version) => gitFinding('caller', version).status === 'ok')).toEqual(versions.slice(2));
});

test.each([
  ['ssh://MyAlias', { host: 'MyAlias' }],
  ['SSH://me@example.com@box:22/', { host: 'box', port: 22, username: 'me@example.com' }],
  ['ssh://[::1]:2222', { host: '::1', port: 2222 }],
])('the address %s is understood', (address, options) => {
  expect(parseSshAddress(address)).toEqual(options);
});

test.each([
  ['ssh://', /Check the host/],
  ['ssh://box:70000', /1 to 65535/],
  ['ssh://box/srv/work', /--directory/],
  ['ssh://me:hunter2@box', /^(?!.*hunter2).*no password/],
])('the address %s is refused with its cause', (address, message) => {
  expect(() => parseSshAddress(address)).toThrow(message);
});
