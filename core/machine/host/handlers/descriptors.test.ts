import { readdirSync, readlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { limits } from '../../../../spec/limits.ts';
import { eventually, failure, scratchProvider } from '../../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../support/errors/result.ts';

test('a file past the limit is refused until another is closed', async () => {
  const sandbox = await unwrap(scratchProvider().provider.create());
  const open = () => sandbox.openFile({ path: 'file', flag: 'a' });
  const results = await Promise.all(Array.from({ length: limits.openFiles + 1 }, open));
  expect(results.filter((result) => result.isErr()).map(({ error }) => error.code)).toEqual(['LimitExceeded']);
  await unwrap(results[0].value.close());
  await unwrap(open());
});

test.skipIf(process.platform !== 'linux')('open files end with their handle, as /proc shows', async () => {
  const { provider } = scratchProvider();
  const sandbox = await unwrap(provider.create());
  const host = (await unwrap(sandbox.exec({ command: 'echo $PPID' }))).stdout.trim();
  const held = () =>
    readdirSync(`/proc/${host}/fd`).filter((fd) => readlinkSync(`/proc/${host}/fd/${fd}`).endsWith('/held'));
  const other = await unwrap(provider.resume({ id: sandbox.id }));
  const file = await unwrap(other.openFile({ path: 'held', flag: 'w' }));
  await eventually(() => expect(held()).toHaveLength(1));
  await unwrap(other.close());
  await eventually(() => expect(held()).toHaveLength(0));
  expect((await failure(file.stat())).code).toBe('Closed');
  await unwrap(file.close());
});
