import { expect, test } from 'vitest';
import { createWorkspace, hostRepository, native } from '../../core/index.ts';
import { readTimeout } from '../../core/runs/plan/values.ts';
import { sh, user } from './fixtures/user.ts';
import { parseAge } from './flags.ts';

test('a kept sandbox can be worked in, stopped, listed and removed', async () => {
  const { sandbay, start, ids } = user();
  expect((await sandbay('run', '--keep', '--id', 'box', '--', 'true')).code).toBe(0);
  const worked = await sandbay('exec', 'box', ...sh('cat README.md; echo oops >&2; echo more > b; exit 3'));
  expect(worked).toEqual({ code: 3, stdout: 'hello\n', stderr: 'oops\n' });
  expect(JSON.parse((await sandbay('exec', 'b', '--json', '--', 'cat', 'b')).stdout).stdout).toBe('more\n');

  const endless = start(['exec', 'box', '--', 'yes']);
  endless.child.stdout.destroy();
  expect((await endless.done).code).toBe(141);

  expect((await sandbay('stop', 'bo')).code).toBe(0);
  expect(JSON.parse((await sandbay('ls', '--json')).stdout)).toMatchObject([
    { id: 'box', provider: 'native', status: 'stopped' },
  ]);
  expect((await sandbay('rm', 'box')).stderr).toContain('nobody has read');
  const removed = await sandbay('rm', '--force', 'absent', 'box');
  expect(removed).toMatchObject({ code: 125, stderr: expect.stringContaining('no sandbox "absent"') });
  expect(await ids()).toEqual([]);
});

test.runIf(process.platform === 'linux')(
  'snapshots can be listed, removed and pruned',
  { tags: 'thorough' },
  async () => {
    const { sandbay, home } = user();
    const provider = native({ directory: `${home}/.local/state/sandbay/sandboxes` });
    const sandbox = (await provider.create({ id: 'box' }))._unsafeUnwrap();
    const { id } = (await sandbox.snapshot())._unsafeUnwrap();
    await sandbox.snapshot({ label: 'kept' });
    expect((await sandbay('rm', '--snapshots', id.slice(0, 8))).code).toBe(0);
    expect((await sandbay('rm', '--snapshots', '--older-than', '1d', '--json')).stdout).toBe('[]\n');
    expect((await sandbay('ls', '--snapshots')).stdout).toMatch(/^ID .*\n\S+ +snapshot .* box +kept\n$/);
    expect((await sandbay('rm', '--snapshots', '--older-than', '0')).stdout).toContain('kept');
    expect((await provider.listSnapshots())._unsafeUnwrap()).toEqual([]);
  },
);

test('diff asks which session when there are several', { tags: 'thorough' }, async () => {
  const { sandbay, provider, repo } = user();
  const sandbox = (await provider.create({ id: 'box' }))._unsafeUnwrap();
  const workspace = createWorkspace({ source: hostRepository({ path: repo }) });
  for (const sessionId of ['one', 'two']) {
    const checkout = (await workspace.open({ sessionId, sandbox }))._unsafeUnwrap();
    await checkout.exec({ argv: ['touch', `by-${sessionId}`] });
  }
  expect(await sandbay('diff', 'box')).toMatchObject({ code: 125, stderr: expect.stringContaining('"one", "two"') });
  expect((await sandbay('diff', 'bo', 'two')).stdout).toMatch(/^diff --git a\/by-two/);
});

test('help and the version go to stdout', async () => {
  const { sandbay } = user();
  expect((await sandbay('--help')).stdout).toContain('127');
  expect((await sandbay('run', '--help')).stdout).toContain('--timeout <time>');
  expect((await sandbay('--version')).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

test('a timeout is in seconds unless it has a unit', () => {
  const parseTimeout = (text) => readTimeout({ key: 'timeout', label: '--timeout', text });
  expect(['90', '90s', '5m', '1.5H', '250ms'].map(parseTimeout)).toEqual([90_000, 90_000, 300_000, 5_400_000, 250]);
  for (const text of ['0', '-1', '5 m', '1000h']) expect(() => parseTimeout(text)).toThrow('--timeout');
});

test('rm --older-than tells what it removed, and why it skipped the rest', { tags: 'thorough' }, async () => {
  const { sandbay, provider, ids } = user();
  await (await provider.create({ id: 'mine' }))._unsafeUnwrap().stop();
  expect(await sandbay('rm', '--older-than', '0')).toMatchObject({
    code: 0,
    stdout: 'mine  skipped: it was kept on purpose\n',
  });
  await (await provider.create({ id: 'done', labels: { team: 'a=b' } }))._unsafeUnwrap().stop();
  expect((await sandbay('rm', '--older-than', '0', '--kept', '--label', 'team=a=b')).stdout).toBe('done  removed\n');
  expect((await sandbay('rm', 'mine', '--label', 'team=a')).stderr).toContain('--label needs --older-than');
  expect((await sandbay('rm', '--older-than', '0', '--force')).stdout).toBe('mine  removed\n');
  expect(await ids()).toEqual([]);
});

test('an age needs a unit', () => {
  expect(['0', '30m', '1.5H', '7d'].map(parseAge)).toEqual([0, 1_800_000, 5_400_000, 604_800_000]);
  for (const text of ['7', '1M', '-1d', '1 week', '1e9d']) expect(() => parseAge(text)).toThrow(`but got "${text}"`);
});
