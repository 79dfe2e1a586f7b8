import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readlinkSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { okAsync } from 'neverthrow';
import { expect, onTestFinished, test, vi } from 'vitest';
import { coder, createWorkspace, hostRepository, launcher, local, native } from '../../index.ts';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { StandIn } from '../../places/coder/fixtures/stand-in.ts';
import { machine } from '../../places/launcher/fixtures/machine.ts';
import { withLock } from '../../supervisor/copies/locks.ts';
import { DirectoryPlacement } from '../../supervisor/store/placement.ts';
import { findSandbox } from '../../supervisor/store/store.ts';
import { unwrap } from '../../support/errors/result.ts';
import { keep } from '../../workspace/saved/keep.ts';
import { prune } from './prune.ts';

vi.setConfig({ testTimeout: 120_000 });

const until = (condition) => vi.waitUntil(condition, { timeout: 30_000 });
const age = (path) => utimesSync(path, 1000, 1000);
const outcomes = async (provider, input = {}) =>
  Object.fromEntries(
    (await unwrap(provider.prune({ olderThanMs: 0, ...input }))).map((one) => [one.name, one.outcome]),
  );

function place(make) {
  const top = mkdtempSync(join(tmpdir(), 'sandbay-prune-'));
  const directory = join(top, 'store');
  const provider = make({ directory });
  onTestFinished(async () => {
    for (const { id } of await unwrap(provider.list())) await provider.destroy({ id });
    rmSync(top, { recursive: true, force: true });
  });
  const folder = (name) => {
    mkdirSync(join(directory, name), { recursive: true });
    age(join(directory, name));
    return join(directory, name);
  };
  const placement = async (id) => new DirectoryPlacement(await findSandbox(directory, id), {});
  // Its processes are gone, and nobody has said anything of it.
  const crash = async ({ id }) => unwrap((await placement(id)).stop());
  return { top, directory, provider, folder, placement, crash };
}

test('only what a crash left goes without force, and a wrapped directory never does', async () => {
  const { top, directory, provider, folder, placement, crash } = place(local);
  const root = join(top, 'repo');
  execaSync('git', ['init', '-q', root]);
  execaSync('git', [
    '-C',
    root,
    '-c',
    'user.name=T',
    '-c',
    'user.email=t@example.com',
    'commit',
    '--allow-empty',
    '-m.',
  ]);
  const names = ['busy', 'closed', 'stopped', 'half', 'unread'];
  const [, closed, stopped, half, unread] = await Promise.all(names.map((id) => unwrap(provider.create({ id }))));
  const wrapping = await unwrap(local({ directory, root }).create({ id: 'wrapping' }));
  const workspace = createWorkspace({ source: hostRepository({ path: root }) });
  await (await unwrap(workspace.open({ sessionId: 's', sandbox: unread }))).exec({ argv: ['touch', 'work'] });
  await closed.close();
  await provider.stop({ id: stopped.id });
  await (await placement('half')).save({ prepared: false });
  await Promise.all([closed, half, unread, wrapping].map(crash));
  writeFileSync(join(folder('damaged'), 'sandbox.json'), '{');

  expect(await outcomes(provider, { olderThanMs: 3_600_000, force: true })).toEqual({ damaged: 'unknown' });
  const skipped = { busy: 'running', closed: 'kept', stopped: 'kept', unread: 'unread', damaged: 'unknown' };
  expect(await outcomes(provider)).toEqual({ ...skipped, half: 'removed', wrapping: 'removed' });
  expect((await findSandbox(directory, 'unread')).record.kept).toBeUndefined();
  expect(await outcomes(provider, { force: true })).toMatchObject({ busy: 'removed', unread: 'removed' });
  expect(await unwrap(provider.list())).toEqual([{ id: 'damaged', status: 'unreadable' }]);
  expect(existsSync(join(root, '.git'))).toBe(true);
});

test('force spares a sandbox that has taken an id since the list was made', async () => {
  const destroy = vi.fn();
  const driver = {
    list: () => okAsync([{ id: 'ci', status: 'stopped', createdAt: '2020-01-01T00:00:00.000Z' }]),
    inspect: () => okAsync({ running: true, record: { createdAt: new Date().toISOString() } }),
    find: () => okAsync({ destroy }),
  };
  expect(await prune({ driver }, { olderThanMs: 60_000, force: true })).toMatchObject([{ outcome: 'unknown' }]);
  expect(destroy).not.toHaveBeenCalled();
});

test('sockets go once their sandbox is gone and nothing answers on them', async () => {
  const { directory, provider } = place(local);
  const sandbox = await unwrap(provider.create({ id: 'box' }));
  const host = new HostSocket((await findSandbox(directory, 'box')).token);
  onTestFinished(() => sandbox.destroy());
  const pid = Number((await unwrap(sandbox.exec({ command: 'echo $PPID' }))).stdout);
  age(host.directory);
  expect(await outcomes(provider)).toEqual({ box: 'running' });
  rmSync(readlinkSync(host.ownerLink), { recursive: true });
  expect(await outcomes(provider)).toEqual({ [host.directory]: 'running' });
  process.kill(pid, 'SIGKILL');
  await until(async () => !(await host.connect())?.destroy());
  expect(await outcomes(place(local).provider)).toEqual({});
  expect(await outcomes(provider)).toEqual({ [host.directory]: 'removed' });
  expect(existsSync(host.directory)).toBe(false);
});

test.runIf(process.platform === 'linux')('leftovers go, unless they are fresh, locked or the user’s', async () => {
  const { directory, provider, folder } = place(native);
  const [held, dropped] = [randomUUID(), randomUUID()];
  const gone = [`.new-${randomUUID()}`, `.old-${randomUUID()}`, `.new-${dropped}`].map(folder);
  const [locked, ...others] = [`.new-${held}`, '.old-notes', `.new-${randomUUID()}`].map(folder);
  writeFileSync(join(others[1], 'just-written'), '');
  writeFileSync(join(folder('.locks'), dropped), '');
  const found = await withLock(directory, held, 'exclusive', undefined, () => outcomes(provider));
  expect(found).toEqual({ [locked]: 'running', ...Object.fromEntries(gone.map((path) => [path, 'removed'])) });
  expect([...gone, locked, ...others].filter(existsSync)).toEqual([locked, ...others]);
});

test('another machine is pruned alike', { tags: 'thorough' }, async () => {
  const { argv } = machine();
  const { provider, folder, crash } = place((options) => launcher({ argv, ...options }));
  const [, kept, lost] = await Promise.all(['busy', 'kept', 'lost'].map((id) => unwrap(provider.create({ id }))));
  await kept.stop();
  await crash(lost);
  const [old, fresh] = [`.old-${randomUUID()}`, `.new-${randomUUID()}`].map(folder);
  writeFileSync(join(fresh, 'just-written'), '');
  expect(await outcomes(provider)).toEqual({ busy: 'running', kept: 'kept', lost: 'removed', [old]: 'removed' });
  expect([old, fresh].filter(existsSync)).toEqual([fresh]);
});

test('no Coder workspace is started, and only one that was created for its sandbox is deleted', {
  tags: 'thorough',
}, async () => {
  const deployment = new StandIn().add('box-found');
  const provider = coder({ ...deployment.options, workspace: (id) => `box-${id}`, create: { template: 'docker' } });
  const handedOver = coder({ ...deployment.options, workspace: 'box-found', ownsLifecycle: true });
  const [, made] = await Promise.all([
    unwrap(handedOver.create({ id: 'found' })),
    unwrap(provider.create({ id: 'made' })),
  ]);
  await unwrap(made.stop());
  expect(await outcomes(provider)).toEqual({ found: 'running', made: 'unknown' });
  expect(await outcomes(provider, { force: true })).toEqual({ found: 'removed', made: 'removed' });
  expect(deployment.workspace('box-found')?.status).toBe('running');
  expect([deployment.calls('start'), deployment.calls('delete').length]).toEqual([[], 1]);
});

test.runIf(process.platform === 'linux')('a sandbox can be kept from the start, and its fork is not', async () => {
  const { provider, crash } = place(native);
  const source = await unwrap(provider.create({ id: 'source' }));
  await keep(source);
  await Promise.all([source, await unwrap(source.fork({ id: 'copy' }))].map(crash));
  expect(await outcomes(provider)).toEqual({ source: 'kept', copy: 'removed' });
});
