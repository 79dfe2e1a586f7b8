import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { cannotIsolate, nodeArgv, projectRoot, runIsolated } from '../agents/isolated.ts';

test('the demo prints two separate patches that apply, and leaves nothing', async (context) => {
  context.skip(cannotIsolate !== undefined, cannotIsolate);
  const scratch = await mkdtemp(join(tmpdir(), 'sandbay-demo-test-'));
  context.onTestFinished(() => rm(scratch, { recursive: true, force: true }));

  const output = await runIsolated(nodeArgv(join(import.meta.dirname, 'run.ts')), {
    env: { TMPDIR: '/tmp/demo' },
    mounts: [{ from: scratch, to: '/tmp/demo', writable: true }],
    signal: context.signal,
  });
  expect(await readdir(scratch)).toEqual([]);

  const [introduction, ...reports] = output.split(/^=== /m);
  expect(introduction).toContain('The model is scripted');
  // Not every machine allows a jail inside the test's own.
  expect(introduction).toMatch(/The sandbox is (`native`: a jail|`local`, which isolates nothing. \w)/);

  await execa('git', ['clone', '--quiet', '--shared', '--no-checkout', projectRoot, scratch]);
  const git = (args: string[], input = '') => execa('git', args, { cwd: scratch, input });
  const changed = [];
  for (const report of reports) {
    await git(['read-tree', 'HEAD']);
    await git(['apply', '--cached'], report.slice(report.indexOf('diff --git')));
    changed.push((await git(['diff', '--cached', '--name-status'])).stdout);
  }
  expect(changed).toEqual(['A\t.editorconfig', 'M\tpackage.json']);
});
