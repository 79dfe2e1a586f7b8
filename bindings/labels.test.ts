import { expect, test } from 'vitest';
import { scratchProvider } from '../core/supervisor/store/fixtures/harness.ts';
import { readRecord } from '../core/supervisor/store/record.ts';
import { toHarnessProvider } from './ai-sdk/index.ts';
import { toSandboxProvider } from './tanstack/index.ts';

const options = { labels: { service: 'tasks' }, idleStopMs: 60_000 };

test.for([
  ['the AI SDK', (provider) => toHarnessProvider(provider, options).createSession()],
  ['TanStack', (provider) => toSandboxProvider(provider, options).create({})],
])('a sandbox of %s has the provider’s labels and idle time', async ([, create]) => {
  const { provider, directory } = scratchProvider();
  const { id } = await create(provider);
  expect(await readRecord(`${directory}/${id}`)).toMatchObject(options);
});
