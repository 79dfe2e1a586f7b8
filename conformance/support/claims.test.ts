import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { local } from '../../core/index.ts';
import { Suite } from '../runner/suite.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-claims-'));
const suite = new Suite({ provider: local({ directory }) }, {});
afterAll(() => suite.close().finally(() => rmSync(directory, { recursive: true, force: true })));

const run = (claims) =>
  suite.run({ id: 'claims', rule: '', ...claims, run: async (t) => void (await t.sandbox.stat({ path: 'missing' })) });

it('passes a case that calls and sees what it claims', async () => {
  expect(await run({ checks: ['Sandbox.stat'], sees: ['NotFound'] })).toMatchObject({ status: 'passed' });
});

it.each([
  [{ checks: ['Sandbox.stat', 'Sandbox.rename'] }, 'claims to check Sandbox.rename, but never called it'],
  [{ checks: ['Sandbox.stat'], sees: ['NotEmpty'] }, 'claims to see NotEmpty, but no call gave it'],
  [{ checks: [] }, 'calls Sandbox.stat without declaring it'],
])('fails a case that declares %j', async (claims, message) => {
  expect(await run(claims)).toMatchObject({ status: 'failed', message: expect.stringContaining(message) });
});
