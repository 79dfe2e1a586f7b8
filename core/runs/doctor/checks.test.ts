import { existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { copiesCheck } from './checks.ts';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, existsSync: vi.fn(fs.existsSync) };
});

test.skipIf(process.platform !== 'linux')('on Linux, a missing flock limits snapshots, with its remedy', async () => {
  expect(await copiesCheck()).toMatchObject([{ status: 'ok' }]);
  vi.mocked(existsSync).mockImplementation((path) => !String(path).endsWith('/flock'));
  expect(await copiesCheck()).toMatchObject([{ status: 'limited', remedy: expect.stringContaining('util-linux') }]);
});
