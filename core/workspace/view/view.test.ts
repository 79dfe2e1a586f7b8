import { expect, test } from 'vitest';
import { local } from '../../index.ts';
import { scratchProvider } from '../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../support/errors/result.ts';
import { sharedView } from './view.ts';

test('a released view ends its own terminals and no others, and starts no more', async () => {
  await using sandbox = await unwrap(local({ directory: scratchProvider().directory }).create());
  const view = sharedView(sandbox, []);
  const input = { command: 'sleep 60', yieldTimeMs: 1 };
  const [owners, views] = await Promise.all([sandbox, view].map((one) => unwrap(one.startTerminal(input))));
  await unwrap(view.stop());
  const running = Object.fromEntries((await unwrap(sandbox.listTerminals())).map(({ id, running }) => [id, running]));
  expect(running).toEqual({ [owners.id]: true, [views.id]: false });
  expect(await view.startTerminal(input)).toMatchObject({ error: { code: 'Closed' } });
});
