import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { toHarnessProvider } from '../../bindings/ai-sdk/index.ts';
import { toSandboxProvider } from '../../bindings/tanstack/index.ts';
import { local, native } from '../../core/index.ts';
import { runConformance } from '../index.ts';
import { harnessTerms } from './ai-sdk/terms.ts';
import { foreignCases } from './subject.ts';
import { tanStackTerms } from './tanstack/terms.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-foreign-'));
afterAll(() => rmSync(directory, { recursive: true, force: true }));
const harness = toHarnessProvider(local({ directory }));
const tanStack = toSandboxProvider(local({ directory }));
// Starting a jail takes long on a busy machine.
const timeoutMs = 80_000;
const basics = foreignCases.map(({ id }) => id).filter((id) => id.startsWith('basics.'));

it('lists only cases that exist', () => {
  const listed = [harnessTerms(harness), tanStackTerms(tanStack)].flatMap((terms) => [
    ...terms.promised,
    ...terms.advised,
    ...terms.needsPosix,
    ...Object.keys(terms.excuses),
  ]);
  expect(foreignCases.map(({ id }) => id)).toEqual(expect.arrayContaining(listed));
});

it.runIf(process.platform === 'linux')('has no basic case that a sound provider cannot pass', async () => {
  const jail = native({ directory });
  const reports = await Promise.all([
    runConformance({ provider: toHarnessProvider(jail), filter: ['basics'], timeoutMs }),
    runConformance({ provider: toSandboxProvider(jail), filter: ['basics'], timeoutMs }),
  ]);
  const ran = reports.flatMap(({ results }) => results).filter(({ status }) => status !== 'skipped');
  expect(ran.filter(({ status }) => status !== 'passed')).toEqual([]);
  expect(new Set(ran.map(({ id }) => id))).toEqual(new Set(basics));
});

it.each([
  ['skipped', 'refuses', {}],
  ['failed', 'does nothing', { setNetworkPolicy: async () => {} }],
])('has %s a setNetworkPolicy that %s', async (status, _what, change) => {
  const createSession = async (input) => ({ ...(await harness.createSession(input)), ...change });
  const { results } = await runConformance({ provider: { ...harness, createSession }, filter: ['basics.deny-all'] });
  expect(results).toMatchObject([{ status }]);
});

it('skips what a provider does not claim', async () => {
  const provider = { ...tanStack, capabilities: () => ({ ...tanStack.capabilities(), writableStdin: false }) };
  expect((await runConformance({ provider, filter: ['basics.stdin'] })).results).toMatchObject([
    { status: 'skipped', message: 'It applies with the `writableStdin` capability.' },
  ]);
});
