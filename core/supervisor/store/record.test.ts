import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { linked } from '../../places/link/fixtures/link.ts';
import { unwrap } from '../../support/errors/result.ts';
import { scratchProvider } from './fixtures/harness.ts';
import { readRecord, updateRecord, withChange } from './record.ts';

test('an update that is paused after reading holds nobody up, and undoes nothing', async () => {
  const { provider, directory } = scratchProvider();
  const sandbox = await unwrap(provider.create({ id: 'a' }));
  const [hasRead, woken] = [Promise.withResolvers(), Promise.withResolvers()];
  const paused = updateRecord(`${directory}/a`, async () => {
    const record = await readRecord(`${directory}/a`);
    hasRead.resolve();
    await woken.promise;
    return withChange(record, { envNames: ['LATE'] });
  });
  await hasRead.promise;
  await unwrap(sandbox.setPorts({ ports: [4000] }));
  woken.resolve();
  await paused;
  expect(await readRecord(`${directory}/a`)).toMatchObject({ ports: [4000], envNames: ['LATE'] });
  expect(readdirSync(`${directory}/a`).sort()).toEqual(['.spare.json', 'home', 'sandbox.json', 'tmp', 'workspace']);
});

test.each([
  ['this machine', scratchProvider],
  ['another machine', linked],
])('updates that race on %s are all kept', async (_where, make) => {
  const { provider, directory, store = directory } = make();
  const sandbox = await unwrap(provider.create({ id: 'a' }));
  const names = ['A', 'B', 'C'];
  await Promise.all([
    ...names.map((name) => unwrap(provider.resume({ id: 'a', env: { [name]: '1' } }).andThen((one) => one.close()))),
    unwrap(sandbox.setPorts({ ports: [4000] })),
  ]);
  const { ports, envNames } = await readRecord(`${store}/a`);
  expect([ports, envNames.toSorted()]).toEqual([[4000], names]);
  await unwrap(sandbox.destroy());
});
