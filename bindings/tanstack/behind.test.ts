import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineWorkspace, localSource } from '@tanstack/ai-sandbox';
import { expect, test } from 'vitest';
import { unwrap } from '../../core/index.ts';
import { scratchProvider } from '../../core/supervisor/store/fixtures/harness.ts';
import { bench, sh } from '../../core/workspace/fixtures/repository.ts';
import { changesOf, fromSandboxHandle, toSandboxProvider } from './index.ts';

const { directory, repository } = bench();

test('a handle leads to its sandbox, its id, and a patch of what changed in a copy or a clone', async () => {
  const { provider } = scratchProvider();
  const project = repository();
  writeFileSync(join(project, 'uncommitted'), 'mine\n');
  const workspace = defineWorkspace({ source: localSource(project), root: '/workspace/copy' });
  const handle = await toSandboxProvider(provider).create({ id: 'Thread #1', workspace });
  expect(await unwrap(provider.list())).toMatchObject([{ id: fromSandboxHandle(handle).id }]);
  expect(() => fromSandboxHandle({ ...handle })).toThrow('toSandboxProvider');
  await handle.git.clone({ url: project, dir: 'clone' });

  const file = join(directory(), 'patch');
  for (const dir of [undefined, 'clone']) {
    const cwd = dir ?? 'copy';
    await handle.fs.write(`${cwd}/committed`, 'a\n');
    await handle.git.add(['committed'], dir);
    await handle.git.commit('Work', dir);
    await handle.fs.write(`${cwd}/untracked`, Uint8Array.of(0, 255));
    writeFileSync(file, await changesOf(handle, { dir }));
    expect(sh(project, `git apply --check --numstat "${file}"`)).toBe('1\t0\tcommitted\n-\t-\tuntracked');
    expect(await handle.git.status(dir)).toContain('?? untracked');
    // Sandboxes of earlier releases have it under this name.
    expect((await handle.process.exec('git show-ref --verify refs/sandbay/start', { cwd })).exitCode).toBe(0);
  }
  await handle.destroy();
});
