import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { processTable } from '../../machine/host/processes/table.ts';
import { markerName } from '../../machine/host/processes/tree.ts';
import { HostSocket } from '../../machine/host/start/socket.ts';
import { unwrap } from '../../support/errors/result.ts';
import { failure, scratchProvider } from './fixtures/harness.ts';
import { DirectoryPlacement } from './placement.ts';
import { plainHostCommand } from './plain-host.ts';
import { findSandbox } from './store.ts';

test('a resume that a destroy overtakes fails, and leaves no host', async () => {
  const { provider, directory } = scratchProvider();
  await unwrap(provider.create({ id: 'a' }).andThen((sandbox) => sandbox.stop()));
  const stored = await findSandbox(directory, 'a');
  const overtaken = new DirectoryPlacement(stored, {
    baseEnv: () => ({}),
    command: (...given) => unwrap(provider.destroy({ id: 'a' })).then(() => plainHostCommand(...given)),
  });
  expect(await failure(overtaken.connect({}, undefined))).toMatchObject({ code: 'NotFound' });
  expect((await processTable()).filter((entry) => entry.variable(markerName(stored.token)))).toEqual([]);
  expect(existsSync(new HostSocket(stored.token).directory)).toBe(false);
});
