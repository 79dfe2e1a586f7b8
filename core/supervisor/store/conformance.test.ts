import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { unconfined } from '../../../conformance/fixtures/capabilities.ts';
import { describeConformance } from '../../../conformance/index.ts';
import { thorough } from '../../../scripts/fixtures/thorough.ts';
import { local } from '../../index.ts';

const directory = mkdtempSync(join(tmpdir(), 'sandbay-conformance-'));
afterAll(() => rmSync(directory, { recursive: true, force: true }));

// With no jail around them, its processes are ended in a way of its own.
const stops = ['lifecycle.stop', 'lifecycle.stop-setsid', 'lifecycle.stop-during-exec', 'lifecycle.close'];
// `ssh` runs the other cases on a host with no jail.
const filter = thorough
  ? undefined
  : [...stops, 'kill', 'capabilities', 'env.home', 'env.no-leak', 'workspace.template'];
await describeConformance({ provider: local({ directory }), capabilities: unconfined, filter });
