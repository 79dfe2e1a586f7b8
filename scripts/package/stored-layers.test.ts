// What a release stored must open in every later one. If this fails, mend the code: the fixtures are frozen.
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { output, scene } from '../../core/supervisor/confine/fixtures/harness.ts';
import { readRecord } from '../../core/supervisor/store/record.ts';
import { unwrap } from '../../core/support/errors/result.ts';

const fixture = join(import.meta.dirname, 'fixtures/layered-2');

test('a record keeps its storage', async () => {
  expect(await readRecord(fixture)).toMatchObject({ format: 2, storage: 'layered' });
});

test.runIf(process.platform === 'linux')('a layered snapshot restores with either storage', async () => {
  const { at, provider } = scene();
  const directory = at('store');
  cpSync(join(fixture, 'layer'), join(directory, '.layers/d67e8b1c7b5d9c22'), { recursive: true });
  cpSync(join(fixture, 'snapshot'), join(directory, '.snapshots/frozen'), { recursive: true });
  // git keeps no empty directory.
  for (const name of ['home', 'empty', 'merged', 'spare']) mkdirSync(join(directory, '.snapshots/frozen/layers', name));
  for (const storage of ['layered', 'copied']) {
    await using sandbox = await unwrap(provider({ directory, storage }).create({ snapshot: 'frozen' }));
    expect(await output(sandbox, 'cat vendor/name own ~/own /tmp/own')).toBe('shared\nworkspace\nhome\ntmp\n');
  }
});
