import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Mismatch, show } from './assert.ts';
import type { Defer } from './inside.ts';
import { Inexpressible } from './partly.ts';

export const commitAll = 'git add -A && git -c user.name=A -c user.email=a@a.invalid commit -qm commit';

/** Makes a repository of one commit in the working directory. */
export const newRepository = `git init -q . && echo one > edited && echo two > moved && echo three > removed && ${commitAll}`;

export interface Repository {
  readonly path: string;
  /** The output of a script that must succeed there. */
  sh(script: string): Promise<string>;
  /** The id of the tree that a patch makes of the first commit. */
  treeAfter(patch: Uint8Array): Promise<string>;
}

/** A repository on the caller's machine, which is its own `origin`. */
export async function repositoryHere(defer: Defer): Promise<Repository> {
  const path = await mkdtemp(join(tmpdir(), 'conformance-'));
  defer(() => rm(path, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const sh = (script: string): Promise<string> =>
    promisify(execFile)('sh', ['-c', script], { cwd: path, env }).then(
      ({ stdout }) => stdout.trim(),
      (error) => {
        if (error.code === 127) throw new Inexpressible('`git` on the caller’s machine');
        throw new Mismatch(`\`${script}\` on the caller’s machine`, 'success', show(error.stderr));
      },
    );
  await sh(
    `${newRepository} && git config user.name A && git config user.email a@a.invalid && git remote add origin "$PWD"`,
  );
  const treeAfter = async (patch: Uint8Array): Promise<string> => {
    await writeFile(join(path, '.git/patch'), patch);
    return sh(
      'export GIT_INDEX_FILE=.git/trial; git read-tree HEAD && git apply --cached .git/patch && git write-tree',
    );
  };
  return { path, sh, treeAfter };
}
