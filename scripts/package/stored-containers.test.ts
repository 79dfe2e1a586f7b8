import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { container, unwrap } from '../../core/index.ts';
import { scratchProvider } from '../../core/supervisor/store/fixtures/harness.ts';
import { readRecord } from '../../core/supervisor/store/record.ts';

const fixture = (name: string): string => join(import.meta.dirname, 'fixtures/container-1', name);

test('the records of a container and of its snapshot are read as they were written', async () => {
  const { directory } = scratchProvider();
  const id = 'b7a3f0e2-91c4-4d5b-86e0-2f4c8a1d7e63';
  cpSync(fixture('sandbox.json'), join(directory, 'box/sandbox.json'));
  cpSync(fixture('snapshot.json'), join(directory, '.containers/.snapshots', id, 'snapshot.json'));
  expect((await readRecord(join(directory, 'box'))).container).toMatchObject({
    engine: { name: 'docker', context: 'desktop-linux' },
    copies: [id],
  });
  expect(await unwrap(container({ directory }).listSnapshots())).toMatchObject([
    { id, kind: 'snapshot', label: 'built', source: 'first' },
  ]);
});
