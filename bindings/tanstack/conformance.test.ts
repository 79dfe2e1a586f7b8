import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { noWalls } from '../../conformance/fixtures/capabilities.ts';
import { allBut, behindTheBindings, lifeThroughBindings, ownSandboxes } from '../../conformance/fixtures/selections.ts';
import { asProvider } from '../../conformance/frameworks/tanstack/as-provider.ts';
import { offers } from '../../conformance/frameworks/tanstack/contract.ts';
import { skip } from '../../conformance/frameworks/tanstack/fixtures/skip.ts';
import { describeConformance } from '../../conformance/index.ts';
import { local } from '../../core/index.ts';
import { toSandboxProvider } from './index.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-tanstack-'));
afterAll(() => rmSync(directory, { recursive: true, force: true }));

await describeConformance({
  provider: asProvider(toSandboxProvider(local({ directory }))),
  capabilities: noWalls,
  offers,
  skip,
  filter: allBut(behindTheBindings, ownSandboxes(lifeThroughBindings)),
});
