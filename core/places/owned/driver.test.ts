import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { providerHandle } from '../../sandbox/provider.ts';
import { jailDriver } from '../../supervisor/confine/driver.ts';
import { unwrap } from '../../support/errors/result.ts';
import { claimsOn } from './claims.ts';
import { ownedDriver } from './driver.ts';

/** A machine that every sandbox owns, with jails inside it. */
async function machine({ shared }) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'sandbay-owned-')));
  const state = process.env.XDG_STATE_HOME;
  vi.stubEnv('XDG_STATE_HOME', join(base, 'state'));
  onTestFinished(() => {
    vi.stubEnv('XDG_STATE_HOME', state);
    rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  });
  const inside = jailDriver({ name: 'native', passed: {}, directory: join(base, 'store') });
  const [claims, destroy] = [claimsOn('test', 'box', 'box-1'), vi.fn(async () => {})];
  const unit = async (id) => ({
    id,
    label: 'Box',
    owned: true,
    created: true,
    claims,
    inside: async () => inside,
    destroy,
  });
  const snapshots = shared ? inside.snapshots : undefined;
  const driver = ownedDriver({ name: 'test', capabilities: inside.capabilities, snapshots, obtain: unit, find: unit });
  const approvals = { resolver: () => 'accept' };
  const provider = providerHandle(
    'test',
    () => undefined,
    { approvals },
    async () => driver,
  );
  return { provider, claims, destroy };
}

const output = async (sandbox, command, rest = {}) => (await unwrap(sandbox.exec({ command, ...rest }))).stdout;

describe.runIf(process.platform === 'linux')('a jail on an owned machine', { timeout: 60_000 }, () => {
  test('a shared machine is kept for a fork, and then for a snapshot', async () => {
    const { provider, claims, destroy } = await machine({ shared: true });
    const source = await unwrap(provider.create({ id: 'source' }));
    await output(source, 'echo work >file');
    const fork = await unwrap(source.fork({ id: 'fork' }));
    await unwrap(source.destroy());
    expect((await claims.all()).map(({ id }) => id)).toEqual(['fork']);
    const snapshot = (await unwrap(fork.snapshot())).id;
    await unwrap(provider.destroy({ id: 'fork' }));
    expect(destroy).not.toHaveBeenCalled();
    const restored = await unwrap(provider.create({ snapshot }));
    expect(await output(restored, 'cat file')).toBe('work\n');
    await unwrap(provider.removeSnapshot({ id: snapshot }));
    await unwrap(restored.destroy());
    expect([destroy.mock.calls.length, await claims.all()]).toEqual([1, []]);
  });

  test('a machine of its own gives no copies, and all the rest', async () => {
    const { provider, destroy } = await machine({ shared: false });
    const sandbox = await unwrap(provider.create());
    expect(sandbox.capabilities).toMatchObject({ snapshots: false, isolation: true, networkPolicy: true });
    for (const pending of [sandbox.fork(), sandbox.snapshot(), provider.listSnapshots()])
      expect((await pending)._unsafeUnwrapErr().code).toBe('Unsupported');
    await unwrap(sandbox.setNetworkPolicy({ policy: { mode: 'deny-all' } }));
    const namespace = 'readlink /proc/self/ns/pid';
    expect(await output(sandbox, namespace, { escalate: true })).not.toBe(await output(sandbox, namespace));
    await unwrap(sandbox.destroy());
    expect(destroy).toHaveBeenCalledOnce();
  });
});
