import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { local, native } from '../../index.ts';
import { linked } from '../../places/link/fixtures/link.ts';
import { unwrap } from '../../support/errors/result.ts';
import { own } from '../../support/own-command.ts';

const until = (condition) => vi.waitUntil(condition, { timeout: 30_000 });

function listen() {
  const seen = [];
  const note = (event) => seen.push(event);
  subscribe('sandbay', note);
  onTestFinished(() => void unsubscribe('sandbay', note));
  return { seen, ends: (type) => seen.filter((event) => event.type === type && event.phase !== 'start') };
}

function stored(make, options = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'sandbay-events-'));
  const provider = make({ directory, ...options });
  onTestFinished(async () => {
    for (const { id } of await unwrap(provider.list())) await provider.destroy({ id });
    rmSync(directory, { recursive: true, force: true });
  });
  return { provider, directory };
}

test('each start has one end, and no event holds a secret', async () => {
  const { seen, ends } = listen();
  const secret = 'hunter2';
  const answers = [() => 'accept', () => 'decline', () => Promise.reject(new Error(secret))];
  const rules = [{ prefix: `rm ${secret}`, decision: 'deny', reason: secret }];
  const { provider } = stored(local, { approvals: { rules, resolver: () => answers.shift()() } });
  await provider.create({ id: 'bad', template: { name: secret, prepare: () => Promise.reject(new Error(secret)) } });
  const sandbox = await unwrap(provider.create({ id: 'box', env: { TOKEN: secret } }));
  await sandbox.writeFile({ path: secret, content: secret });
  await sandbox.exec({ argv: ['/bin/cat', secret, '-'], stdin: secret, env: { [secret]: secret } });
  await sandbox.exec({ command: `KEY=${secret} printenv KEY >&2; exit 3` });
  await sandbox.exec({ argv: [`curl https://me:${secret}@localhost/${secret}`] });
  await sandbox.exec(own({ argv: ['true'], cwd: `/${secret}` }));
  for (const _ of [...answers]) await sandbox.exec({ command: `echo ${secret}`, escalate: true });
  await sandbox.exec({ argv: ['rm', secret] });
  await unwrap(sandbox.spawn({ argv: ['sh', '-c', 'exit 4', secret] }));
  await until(() => ends('command').length === 9);
  await unwrap(sandbox.spawn({ argv: ['sleep', '600'] }));
  await sandbox.close();
  await until(() => ends('command').length === 10);
  await unwrap(provider.destroy({ id: 'box' }));

  expect(JSON.stringify(seen)).not.toContain(secret);
  const ids = (phase) => seen.flatMap((event) => (event.phase === phase ? event.id : [])).sort();
  expect(ids('end')).toEqual([...new Set(ids('start'))]);
  expect(ends('lifecycle').map(({ operation, sandboxId, error }) => [operation, sandboxId, error])).toEqual([
    ['create', 'bad', 'TemplateFailed'],
    ['create', 'box', undefined],
    ['close', 'box', undefined],
    ['destroy', 'box', undefined],
  ]);
  expect(ends('approval').map(({ decision }) => decision)).toEqual(['accept', 'decline', 'none', 'deny']);
  expect(
    ends('command').map(({ program, internal, exitCode, error }) => [program, internal, error ?? exitCode]),
  ).toEqual([
    ['cat', false, 0],
    [undefined, false, 3],
    [undefined, false, expect.anything()],
    ['true', true, 'NotFound'],
    ['echo', false, 0],
    ['echo', false, 'Declined'],
    ['echo', false, 'Declined'],
    ['rm', false, 'Declined'],
    ['sh', false, 4],
    ['sleep', false, 'Closed'],
  ]);
});

test('a reconnect is published, whether it succeeds or not', async () => {
  const { ends } = listen();
  const { provider, link } = linked();
  const sandbox = await unwrap(provider.create({ id: 'far' }));
  link.cut();
  await until(() => ends('reconnect').length === 1);
  await sandbox.exec({ command: 'kill -9 $PPID' });
  expect(ends('reconnect').map(({ sandboxId, error }) => [sandboxId, error])).toEqual([
    ['far', undefined],
    ['far', 'ConnectionLost'],
  ]);
});

test.runIf(process.platform === 'linux')(
  'a late subscriber that throws hears each denial once, breaks no call, and lets the process exit',
  async () => {
    const { directory } = stored(native);
    const program = `
      import { subscribe } from 'node:diagnostics_channel';
      import { native } from ${JSON.stringify(new URL('../../../dist/index.js', import.meta.url))};
      const provider = native({ directory: process.argv[1] });
      const sandbox = (await provider.create({ id: 'box' }))._unsafeUnwrap();
      const transformations = [{ match: { host: 'api.invalid' }, transform: { headers: { 'x-key': 'hunter2' } } }];
      let thrown = 0;
      process.on('uncaughtException', () => thrown++);
      const denied = Promise.withResolvers();
      subscribe('sandbay', (event) => {
        console.log(JSON.stringify(event));
        if (event.type === 'denial') denied.resolve();
        throw new Error('subscriber');
      });
      (await sandbox.addRequestTransformations({ transformations }))._unsafeUnwrap();
      (await sandbox.spawn({ argv: ['sleep', '600'], detached: true }))._unsafeUnwrap();
      (await provider.resume({ id: 'box' }))._unsafeUnwrap();
      const argv = ['curl', '-H', 'x-key: hunter2', 'http://me:hunter2@blocked.invalid/hunter2'];
      const waiting = setInterval(() => {}, 1000);
      const [result] = await Promise.all([sandbox.exec({ argv }), denied.promise]);
      clearInterval(waiting);
      process.exitCode = result.isOk() && thrown > 0 ? 0 : 1;`;
    const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', program, directory], {
      timeout: 25_000,
    });
    const seen = stdout.split('\n').map((line) => JSON.parse(line));
    expect(seen.filter(({ type }) => type === 'denial')).toMatchObject([{ sandboxId: 'box', host: 'blocked.invalid' }]);
    expect(stdout).not.toContain('hunter2');
  },
);
