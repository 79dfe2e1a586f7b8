import { expect, test } from 'vitest';
import { bench, sh } from '../../core/workspace/fixtures/repository.ts';
import { fsShim, gitShim } from './shim.generated.ts';

const { directory, repository, sandbox: newSandbox } = bench();
const sandbox = await newSandbox();
const git = gitShim(sandbox);

test('work is committed, pushed and pulled, with names that start with a dash', async () => {
  const url = directory();
  sh(url, `git clone -q --bare "${repository()}" .`);
  for (const dir of ['-one', 'two']) await git.clone({ url, dir, depth: 'full' });
  for (const name of ['--all', 'other']) await fsShim(sandbox).write(`-one/${name}`, 'x');
  await git.add(['--all'], '-one');
  await git.commit('--amend $(x)', '-one');
  expect(await git.status('-one')).toBe('?? other\n');
  await git.push('-one');
  await git.pull('two');
  expect(sh(`${sandbox.root}/two`, 'git log --format=%s')).toBe('--amend $(x)\nfirst');
  expect(await git.branch('two')).toBe('main');
  await expect(git.commit('empty', 'two')).rejects.toThrow('nothing to commit');
  await expect(git.status()).rejects.toThrow('not a git repository');
});
