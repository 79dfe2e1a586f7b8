import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';

test('each operation is typed with only the reasons and services that it has', async () => {
  const project = join(import.meta.dirname, 'fixtures');
  const { stdout, exitCode } = await execa({ preferLocal: true, reject: false })`tsc -p ${project}`;
  expect({ stdout, exitCode }).toEqual({ stdout: '', exitCode: 0 });
});
