import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { native } from '../../core/index.ts';
import { failure, scratchProvider } from '../../core/supervisor/store/fixtures/harness.ts';
import { readRecord } from '../../core/supervisor/store/record.ts';

test('a record keeps its limits, and its sandbox does not start without them', async () => {
  const { directory } = scratchProvider();
  cpSync(join(import.meta.dirname, 'fixtures/limits-1/sandbox.json'), join(directory, 'box/sandbox.json'));
  mkdirSync(join(directory, 'box/workspace'));
  expect((await readRecord(join(directory, 'box'))).limits).toEqual({ memoryMb: 2048, cpus: 1.5, processes: 512 });
  const provider = native({ directory });
  expect(await failure(provider.resume({ id: 'box' }))).toMatchObject({
    code: 'Unsupported',
    message: expect.stringContaining('/no/such/group is not a group of cgroup v2'),
  });
  expect((await provider.destroy({ id: 'box' })).isOk()).toBe(true);
});
