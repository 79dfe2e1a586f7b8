// What a release stored must open in every later one. If this fails, mend the code: the fixtures are frozen.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changesOf, fromSandboxHandle, toSandboxProvider } from '../../bindings/tanstack/index.ts';
import { compilePolicy } from '../../core/gateway/policy.ts';
import { widened } from '../../core/gateway/widen.ts';
import { scratchProvider } from '../../core/supervisor/store/fixtures/harness.ts';
import { readRecord } from '../../core/supervisor/store/record.ts';
import { thaw } from './frozen.ts';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);

test('a TanStack project’s patch leads from its start, which had an uncommitted file', async () => {
  const { provider, scratch } = scratchProvider();
  const handle = await toSandboxProvider(provider).create({});
  thaw(fixture('tanstack-project-1.json'), fromSandboxHandle(handle).root, scratch);
  const patch = Buffer.from(await changesOf(handle)).toString();
  expect(patch.match(/^\+.*/gm)).toEqual(['+++ b/notes.txt', '+work']);
});

test('a record keeps what `allow` has admitted apart from the rest of its policy', async () => {
  const { directory } = scratchProvider();
  cpSync(fixture('admitted-1/sandbox.json'), join(directory, 'box/sandbox.json'));
  expect(await readRecord(join(directory, 'box'))).toMatchObject({
    network: { allowedHosts: ['first.invalid', 'later.invalid'], allowedCIDRs: ['192.0.2.0/24'] },
    admitted: ['later.invalid', '192.0.2.0/24'],
  });
});

test('a stored policy with ports and groups admits what it did', async () => {
  const { directory } = scratchProvider();
  cpSync(fixture('admitted-2/sandbox.json'), join(directory, 'box/sandbox.json'));
  const { network, admitted } = await readRecord(join(directory, 'box'));
  const { names } = compilePolicy(network);
  const asked = [
    ['github.com', 22],
    ['later.invalid', 443],
    ['db.internal', 5432],
    ['later.invalid', 80],
  ];
  expect(asked.map((target) => names(...target))).toEqual([true, true, true, false]);
  expect(widened(network, admitted)).toEqual(network);
});
