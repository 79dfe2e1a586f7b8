import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { failure, isRunning } from '../../../supervisor/store/fixtures/harness.ts';
import { unwrap } from '../../../support/errors/result.ts';
import { startHost } from './index.ts';

function scratch() {
  const root = mkdtempSync(join(tmpdir(), 'sandbay-embed-'));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  return root;
}

test('a started host works in its root, and closing it ends its processes', async () => {
  const root = scratch();
  writeFileSync(join(root, 'note'), 'hello');
  const host = await unwrap(startHost({ root }));
  onTestFinished(async () => void (await host.close()));
  expect(String((await unwrap(host.machine.run({ argv: ['cat', 'note'] }))).stdout)).toBe('hello');
  const { pid } = await unwrap(host.machine.start({ argv: ['sleep', '300'], detached: true }));
  expect(await isRunning(pid)).toBe(true);
  await unwrap(host.close());
  expect(await isRunning(pid)).toBe(false);
  expect((await failure(host.machine.stat({ path: '.' }))).code).toBe('Closed');
});

test('the option goes before the variable, and the variable before the package', async () => {
  const root = scratch();
  for (const name of ['option', 'variable']) writeFileSync(join(root, name), `console.error('I am the ${name}')`);
  vi.stubEnv('SANDBAY_HOST_PROGRAM', join(root, 'variable'));
  expect((await failure(startHost({ root, program: join(root, 'option') }))).message).toContain('I am the option');
  expect((await failure(startHost({ root }))).message).toContain('I am the variable');
  vi.stubEnv('SANDBAY_HOST_PROGRAM', root);
  expect((await failure(startHost({ root }))).message).toMatch(/SANDBAY_HOST_PROGRAM is .* not a file/);
});
