import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { describeConformance } from '../conformance/index.ts';
import { quickNode } from '../core/places/ssh/fixtures/quick-node.ts';
import { thorough } from '../scripts/fixtures/thorough.ts';

const page = readFileSync(join(import.meta.dirname, 'writing-a-provider.md'), 'utf8');
const [, example] = /^```ts\n(.*?)^```$/ms.exec(page);

const home = realpathSync(mkdtempSync(join(tmpdir(), 'sandbay-guide-')));
afterAll(() => rmSync(home, { recursive: true, force: true }));
vi.stubEnv('HOME', home);
vi.stubEnv('PATH', `${dirname(quickNode())}:${process.env.PATH}`);

const file = join(home, 'folder.ts');
writeFileSync(file, example.replace("'sandbay'", JSON.stringify(join(import.meta.dirname, '../core/index.ts'))));

test('the guide’s provider is under 80 lines', () => {
  expect(example.split('\n').length).toBeLessThan(80);
});

// The cases that the guide's code bears on. The others test the host that it starts, so only `test:all` runs them.
const bearing = [
  ...[
    'create.duplicate-id',
    'create.aborted',
    'create.preparing',
    'lifecycle.stop',
    'lifecycle.unknown-id',
    'lifecycle.by-id',
    'lifecycle.close',
    'capabilities',
  ],
  ...['env.no-leak', 'env.home', 'env.tmpdir', 'env.account', 'exec.result', 'exec.abort', 'kill.tree'],
  ...['spawn.exact-bytes', 'detached.outlives-caller', 'files.streams', 'ports.http'],
];
const filter = thorough ? undefined : bearing;
await describeConformance({ provider: (await import(file)).default, filter, timeoutMs: 120_000 });
