import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { eventually, failure, scratchProvider } from '../../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../support/errors/result.ts';
import { source } from '../bundle.js';
import { protocolVersion } from '../wire/frames.ts';

test('a host of another version is refused with the advice to stop it, which works', async () => {
  const { provider, scratch, hostsOf } = scratchProvider();
  await unwrap((await unwrap(provider.create({ id: 'a' }))).stop());
  const older = join(scratch, 'older.cjs');
  // It must not exit when it is idle, as one with a detached process would not.
  const changed = source.replace(`protocolVersion = ${protocolVersion}`, 'protocolVersion = 1');
  writeFileSync(older, changed.replace('idleCheckMs = 1e3', 'idleCheckMs = 1e6'));
  vi.stubEnv('SANDBAY_HOST_PROGRAM', older);
  const refusal = { code: 'Unsupported', message: expect.stringContaining('Stop the sandbox') };
  expect(await failure(provider.resume({ id: 'a' }))).toMatchObject(refusal);
  vi.stubEnv('SANDBAY_HOST_PROGRAM', undefined);
  expect(await failure(provider.resume({ id: 'a' }))).toMatchObject(refusal);

  await unwrap(provider.stop({ id: 'a' }));
  await eventually(async () => expect(await hostsOf('a')).toEqual([]));
  await using sandbox = await unwrap(provider.resume({ id: 'a' }));
  await unwrap(sandbox.writeFile({ path: 'new', content: '', expected: 'missing' }));
});
