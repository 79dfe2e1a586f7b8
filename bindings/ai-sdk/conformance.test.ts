import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { noWalls } from '../../conformance/fixtures/capabilities.ts';
import { allBut, behindTheBindings, lifeThroughBindings, ownSandboxes } from '../../conformance/fixtures/selections.ts';
import { asProvider } from '../../conformance/frameworks/ai-sdk/as-provider.ts';
import { offers } from '../../conformance/frameworks/ai-sdk/contract.ts';
import { skip } from '../../conformance/frameworks/ai-sdk/fixtures/skip.ts';
import { describeConformance } from '../../conformance/index.ts';
import { local, native } from '../../core/index.ts';
import { thorough } from '../../scripts/fixtures/thorough.ts';
import { toHarnessProvider } from './index.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-ai-sdk-'));
afterAll(() => rmSync(directory, { recursive: true, force: true }));

const through = (provider) => asProvider((settings) => toHarnessProvider(provider, settings));
await describeConformance({
  provider: through(local({ directory })),
  capabilities: noWalls,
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
    filter: ['network.rules', 'brokering.matchers', ...(thorough ? ['network.ports'] : [])],
  });
}
