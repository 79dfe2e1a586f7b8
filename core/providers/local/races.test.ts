import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { unwrap } from '../../errors/result.ts';
import { processTable } from '../../host/processes/table.ts';
import { markerName } from '../../host/processes/tree.ts';
import { plainHostCommand } from '../directory/host-program.ts';
import { HostSocket } from '../directory/host-socket.ts';
import { DirectoryPlacement } from '../directory/placement.ts';
import { findSandbox } from '../directory/store.ts';
import { failure, scratchProvider } from './fixtures/harness.ts';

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
