import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { describeConformance } from '../../../conformance/index.ts';
import { native } from '../../index.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-conformance-'));
afterAll(() => rmSync(directory, { recursive: true, force: true }));

await describeConformance({ provider: native({ directory }) });
