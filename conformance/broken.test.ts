import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it, vi } from 'vitest';
import { local, native } from '../core/index.ts';
import { unwrap } from '../core/support/errors/result.ts';
import { onlyIfThorough } from '../scripts/fixtures/thorough.ts';
import { cases } from './cases/index.ts';
import { withFlaw } from './fixtures/broken/flaw.ts';
import { flaws } from './fixtures/broken/index.ts';
import { runConformance } from './index.ts';
import { patience } from './support/assert.ts';

const scratch = mkdtempSync(join(tmpdir(), 'sandbay-broken-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));
vi.setConfig({ maxConcurrency: 4 });

const groupOf = (id) => id.split('.')[0];

it('has a broken provider for every group of cases', () => {
  const groups = (ids) => new Set(ids.map(groupOf));
  expect(groups(flaws.map(({ caughtBy }) => caughtBy[0]))).toEqual(groups(cases.map(({ id }) => id)));
});

for (const flaw of flaws) {
  const [id, message] = flaw.caughtBy;
  it.concurrent(`${id} catches a provider that ${flaw.name}`, async ({ expect, skip, onTestFinished }) => {
    // Three stand for the rest in `npm test`.
    if (flaws.indexOf(flaw) >= 3) skip(...onlyIfThorough);
    skip(flaw.base === 'native' && process.platform !== 'linux', '`native` needs Linux.');
    const real = (flaw.base === 'native' ? native : local)({ directory: mkdtempSync(join(scratch, 'p-')) });
    // The broken provider cannot be trusted to clean up.
    onTestFinished(async () => {
      for (const left of await unwrap(real.list())) await unwrap(real.destroy({ id: left.id }));
    });
    const waits: { ms?: number } = {};
    const provider = withFlaw(real, flaw, () => {
      waits.ms = 300;
    });
    const report = await patience.run(waits, () => runConformance({ provider, filter: [id], timeoutMs: 80_000 }));
    expect(report).toMatchObject({
      conforms: false,
      results: [{ id, status: 'failed', message: expect.stringMatching(message) }],
    });
  });
}
