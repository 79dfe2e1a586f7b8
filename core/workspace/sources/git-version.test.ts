import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createWorkspace, gitRepository, hostRepository, sandboxRepository, workingTree } from '../../index.ts';
import { bench, sh } from '../fixtures/repository.ts';
import { gitVersionIn, oldestGit } from './git-version.ts';

const scratch = bench();
const pathWith = (git) => `${join(import.meta.dirname, '../../../.toolchain', git, 'bin')}:${process.env.PATH}`;
const refusal = async (source, sandbox) =>
  (await createWorkspace({ source }).open({ sessionId: 'a', sandbox }))._unsafeUnwrapErr();
const tooOld = (where) => ({
  code: 'WorkspaceFailed',
  message: expect.stringMatching(`git 2.30.2 ${where}.* is too old. Install git 2.31 or later`),
});
afterEach(() => {
  vi.unstubAllEnvs();
});

describe('old releases of git', { tags: 'thorough' }, () => {
  test('the one that the workspaces are tested on is the oldest that is claimed', () => {
    expect(gitVersionIn(sh('/', `PATH='${pathWith('git-oldest')}' git --version`))).toBe(`${oldestGit}.0`);
  });

  test.for([
    ['hostRepository', (path) => hostRepository({ path })],
    ['workingTree', (path) => workingTree({ path })],
    ['gitRepository', (path) => gitRepository({ url: `file://${path}` })],
  ])('%s names one that is too old on the caller’s side', async ([, source]) => {
    const [path, sandbox] = [scratch.repository(), await scratch.sandbox()];
    vi.stubEnv('XDG_CACHE_HOME', scratch.directory());
    vi.stubEnv('PATH', pathWith('git-too-old'));
    expect(await refusal(source(path), sandbox)).toMatchObject(tooOld('on this machine'));
  });

  test.for([hostRepository, sandboxRepository])('%o names one that is too old in the sandbox', async (source) => {
    const sandbox = await scratch.sandbox({ PATH: pathWith('git-too-old') });
    expect(await refusal(source({ path: scratch.repository() }), sandbox)).toMatchObject(tooOld('in (the )?sandbox'));
  });
});
