import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Effect } from 'effect';
import { afterAll } from 'vitest';
import { unconfined } from '../../conformance/fixtures/capabilities.ts';
import { allBut, behindTheBindings, lifeThroughBindings, ownSandboxes } from '../../conformance/fixtures/selections.ts';
import { describeConformance } from '../../conformance/index.ts';
import { local, native } from '../../core/index.ts';
import { thorough } from '../../scripts/fixtures/thorough.ts';
import { asProvider } from './fixtures/suite/as-provider.ts';
import { offers, skip } from './fixtures/suite/contract.ts';
import { SandboxProvider } from './index.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-effect-'));
afterAll(() => rmSync(directory, { recursive: true, force: true }));

const through = (provider) =>
  asProvider(Effect.runSync(Effect.provide(SandboxProvider.SandboxProvider, SandboxProvider.layer(provider))));
await describeConformance({
  provider: through(local({ directory })),
  capabilities: unconfined,
  offers,
  skip,
  filter: allBut(behindTheBindings, ownSandboxes(lifeThroughBindings)),
});
// What only a jail can do, once through each operation. `npm run matrix` runs the rest.
if (process.platform === 'linux') {
  await describeConformance({
    provider: through(native({ directory })),
    offers,
    skip,
    filter: ['brokering.set-and-add', ...(thorough ? ['network.rules', 'network.ports', 'snapshots.template'] : [])],
  });
}
