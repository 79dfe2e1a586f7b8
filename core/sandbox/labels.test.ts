import { expect, test } from 'vitest';
import { limits } from '../../spec/limits.ts';
import { coder } from '../index.ts';
import { StandIn } from '../places/coder/fixtures/stand-in.ts';
import { scene } from '../supervisor/confine/fixtures/harness.ts';
import { failure, scratchProvider } from '../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../support/errors/result.ts';

const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`k${n}`, '']));

test('labels at the limits are kept, and one past a limit is refused', async () => {
  const { provider } = scratchProvider();
  const [key, value] = ['k'.repeat(limits.labelKeyCharacters), 'é'.repeat(limits.labelValueCharacters)];
  const labels = { ...many(limits.labels - 1), [key]: value };
  await unwrap(provider.create({ id: 'full', labels }));
  for (const [bad, said] of [
    [many(limits.labels + 1), 'at most 64 keys'],
    [{ [`${key}k`]: '' }, '1 to 63 letters'],
    [{ 'k-': '' }, 'ending with a letter'],
    [{ k: `${value}é` }, 'at most 256 characters'],
    [{ k: 'a\x1b[2J' }, 'control character'],
    [{ k: 1 }, 'a string'],
  ])
    for (const call of [provider.create, provider.list])
      expect(await failure(call({ labels: bad }))).toMatchObject({
        code: 'InvalidInput',
        message: expect.stringContaining(said),
      });
  expect(await unwrap(provider.list({ labels: {} }))).toMatchObject([{ id: 'full', labels }]);
});

test.runIf(process.platform === 'linux')('a fork has its source’s labels', async () => {
  const provider = scene().provider();
  const source = await unwrap(provider.create({ id: 'a', labels: { task: '7' } }));
  await unwrap(source.fork({ id: 'b' }));
  expect(await unwrap(provider.list({ labels: { task: '7' } }))).toMatchObject([{ id: 'a' }, { id: 'b' }]);
});

test('a stopped Coder workspace is found by its labels, and stays stopped', async () => {
  const deployment = new StandIn();
  const provider = coder({ ...deployment.options, workspace: (id) => `box-${id}`, create: { template: 'docker' } });
  const sandbox = await unwrap(provider.create({ id: 'a', labels: { task: '7' } }));
  await unwrap(sandbox.stop());
  expect(deployment.workspace('box-a').status).toBe('stopped');
  const [summary] = await unwrap(provider.list({ labels: { task: '7' } }));
  expect(summary).toMatchObject({ id: 'a', status: 'stopped', labels: { task: '7' } });
  expect(summary.usedAt > summary.createdAt).toBe(true);
  expect(deployment.calls('start')).toEqual([]);
});
