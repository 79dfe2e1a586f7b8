import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Effect } from 'effect';
import { afterAll } from 'vitest';
import { describeConformance } from '../../conformance/index.ts';
import { local } from '../../core/index.ts';
import { asProvider } from './fixtures/suite/as-provider.ts';
import { offers, skip } from './fixtures/suite/contract.ts';
import { SandboxProvider } from './index.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-effect-'));
afterAll(() => rmSync(directory, { recursive: true, force: true }));

const layer = SandboxProvider.layer(local({ directory }));
const provider = asProvider(Effect.runSync(Effect.provide(SandboxProvider.SandboxProvider, layer)));
await describeConformance({ provider, offers, skip });
