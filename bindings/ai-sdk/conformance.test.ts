import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { describeConformance } from '../../conformance/index.ts';
import { local } from '../../core/index.ts';
import { asProvider } from './fixtures/as-provider.ts';
import { offers, skip } from './fixtures/contract.ts';
import { toHarnessProvider } from './index.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-ai-sdk-'));
afterAll(() => rmSync(directory, { recursive: true, force: true }));

const provider = asProvider((settings) => toHarnessProvider(local({ directory }), settings));
await describeConformance({ provider, offers, skip });
