// What a release stored must open in every later one. If this fails, mend the code: the fixtures are frozen.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claimsOn } from '../../core/places/owned/claims.ts';
import { scratchProvider } from '../../core/supervisor/store/fixtures/harness.ts';
import { readRecord } from '../../core/supervisor/store/record.ts';
import { stateDirectory } from '../../core/support/caller/directories.ts';
import { unwrap } from '../../core/support/errors/result.ts';

const fixture = (name) => join(import.meta.dirname, 'fixtures/labels-1', name);
const labels = { service: 'tasks', 'git.repo': 'shop/web' };

test('a record keeps its labels and its idle time', async () => {
  const { provider, directory } = scratchProvider();
  cpSync(fixture('sandbox.json'), join(directory, 'box/sandbox.json'));
  expect(await unwrap(provider.list({ labels }))).toMatchObject([{ id: 'box', status: 'stopped', labels }]);
  expect((await readRecord(join(directory, 'box'))).idleStopMs).toBe(600_000);
});

test('a claim keeps its labels', async () => {
  const claims = claimsOn('frozen', 'box-1', 'workspace');
  onTestFinished(() => claims.remove());
  cpSync(fixture('claim.json'), join(stateDirectory(), 'frozen/workspace/box.json'));
  expect(await claims.recall('box')).toMatchObject({ labels });
});
