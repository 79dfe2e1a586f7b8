import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';

const matrix = (...args) =>
  execa('tsx', ['scripts/matrix/main.ts', ...args], { cwd: join(import.meta.dirname, '../..'), reject: false });

it('runs the named cases in the named columns, and prints their page', { tags: 'thorough' }, async () => {
  const { exitCode, stdout } = await matrix('local/direct', 'local/effect', 'exec.result', 'env.home');
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /## Directly.*\| env \| 1\/1 \|\n\| exec \| 1\/1 \|\n\| All \| 2\/2 \|.*## Through the Effect/s,
  );
  expect(stdout).toContain('Not run: local/ai-sdk, local/tanstack, native/direct');
});

it('refuses a name that is neither a column nor a case', { tags: 'thorough' }, async () => {
  expect(await matrix('env.hom')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('"env.hom"') });
});
