import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { local, native } from '../../core/index.ts';
import { scene } from '../../core/supervisor/confine/fixtures/harness.ts';
import { toSandboxProvider } from './index.ts';
import { toNetwork } from './network.ts';

const denying = { capabilities: { network: 'deny' } };

test('a policy that denies the network wins over the provider’s option, also on a sandbox that exists', async () => {
  const server = createServer((_, response) => response.end('reached'));
  await once(server.listen(0, '127.0.0.2'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const provider = toSandboxProvider(scene().provider(), {
    network: { mode: 'custom', allowedCIDRs: ['127.0.0.2/32'] },
  });
  const fetchIn = async (handle) => {
    expect(handle.capabilities.networkPolicy).toBe(true);
    return (await handle.process.exec(`curl -fs http://127.0.0.2:${server.address().port}`)).stdout;
  };
  const fetched = async (id, policy) => fetchIn(await provider.create({ id, policy }));
  expect(provider.capabilities().networkPolicy).toBe(true);
  expect(await fetched('a', { default: 'deny', capabilities: { network: 'ask' } })).toBe('reached');
  const { id: snapshotId } = await (await provider.resume({ id: 'a' })).snapshot();
  expect(await fetched('a', { default: 'deny' })).toBe('');
  expect(await fetchIn(await provider.restoreSnapshot({ snapshotId, policy: denying }))).toBe('');
});

test('a provider that cannot deny the network says so, and refuses to', async () => {
  const provider = toSandboxProvider(local({ directory: scene().at('plain') }));
  expect(provider.capabilities().networkPolicy).toBe(false);
  await expect(provider.create({ policy: denying })).rejects.toMatchObject({ code: 'Unsupported' });
  const handle = await provider.create({ id: 'a', policy: { default: 'deny' } });
  onTestFinished(() => handle.destroy());
  expect(handle.capabilities.networkPolicy).toBe(false);
  await expect(provider.create({ id: 'a', policy: denying })).rejects.toMatchObject({ code: 'Unsupported' });
});

test('only a stated `allow` opens the network, and never past the provider’s option', () => {
  const allowing = { capabilities: { network: 'allow' } };
  expect(toNetwork(native(), allowing, undefined)).toEqual({ mode: 'allow-all' });
  expect(toNetwork(native(), allowing, { mode: 'deny-all' })).toEqual({ mode: 'deny-all' });
  expect(toNetwork(native(), { default: 'allow' }, undefined)).toEqual({ mode: 'deny-all' });
});
