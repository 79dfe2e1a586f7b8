import { writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { limits } from '../../../spec/limits.ts';
import { createWorkspace, hostRepository, savedPatches } from '../../index.ts';
import { linked } from '../../places/link/fixtures/link.ts';
import { output, scene } from '../../supervisor/confine/fixtures/harness.ts';
import { eventually, scratchProvider } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';

vi.setConfig({ testTimeout: 120_000 });

const labels = { service: 'tasks' };
const env = { TOKEN: 'held' };
const outcomes = async (provider, input = {}) => {
  const entries = await unwrap(provider.prune({ olderThanMs: 0, includeKept: true, labels, ...input }));
  return Object.fromEntries(entries.map(({ name, outcome }) => [name, outcome]));
};

test('a kept sandbox that only holds variables goes once its work is read, and its patch is saved', async () => {
  const { provider, hostsOf } = scratchProvider();
  const workspace = createWorkspace({ source: hostRepository({ path: scene({ 'repo/a': '' }).commit('repo') }) });
  const [sandbox, other] = await Promise.all([
    unwrap(provider.create({ id: 'finished-task', labels, env })),
    unwrap(provider.create({ id: 'other' })),
  ]);
  await output(await unwrap(workspace.open({ sessionId: 's', sandbox })), 'echo work > a');
  await Promise.all([sandbox.close(), other.close()]);
  const usedAt = async () => (await unwrap(provider.list({ labels })))[0].usedAt;
  expect(await outcomes(provider, { includeKept: false })).toEqual({ 'finished-task': 'running' });
  const before = await usedAt();
  expect(await outcomes(provider)).toEqual({ 'finished-task': 'unread' });
  expect([await usedAt(), (await hostsOf('finished-task')).length]).toEqual([before, 1]);

  const again = await unwrap(provider.resume({ id: 'finished-task' }));
  await unwrap(workspace.open({ sessionId: 's', sandbox: again, resume: true }).andThen((one) => one.changes()));
  expect(await outcomes(provider)).toEqual({ 'finished-task': 'running' });
  await again.close();
  expect(await outcomes(provider, { olderThanMs: 3_600_000 })).toEqual({});
  expect(await outcomes(provider)).toEqual({ 'finished-task': 'removed' });
  expect(await unwrap(provider.list())).toMatchObject([{ id: 'other' }]);
  expect(JSON.stringify(await unwrap(savedPatches().list()))).toContain('finished-task');
});

test('one with no checkout stays if its files cannot all be saved', async () => {
  const { provider } = scratchProvider();
  const sandbox = await unwrap(provider.create({ id: 'a', labels }));
  await output(sandbox, `head -c ${limits.savedExtrasBytes + 1} /dev/zero > result`);
  await sandbox.close();
  expect(await outcomes(provider)).toEqual({ a: 'unread' });
});

test.for([
  ['whose host was killed', () => scratchProvider().provider, 'kill -9 $PPID'],
  ['without Node', () => linked({ node: false }).provider, ''],
])('a sandbox %s stays for as long as it has a process', async ([, make, last]) => {
  const provider = make();
  const sandbox = await unwrap(provider.create({ id: 'a', labels, env }));
  await output(sandbox, '(until [ -e ../done ]; do sleep 0.2; done) >/dev/null 2>&1 &');
  await sandbox.exec({ command: `:; ${last}` });
  await sandbox.close();
  expect(await outcomes(provider)).toEqual({ a: 'running' });
  writeFileSync(`${sandbox.root}/../done`, '');
  await eventually(async () => expect(await outcomes(provider)).toEqual({ a: 'removed' }));
});
