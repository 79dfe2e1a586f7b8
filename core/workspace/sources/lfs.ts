import { SandboxError } from '../../errors/sandbox-error.ts';
import type { HostRepositoryOptions } from '../../generated/types.ts';
import type { GitResult } from './git.ts';

export type LfsChoice = HostRepositoryOptions['lfs'];

/** Runs git in one repository, on either side. */
export type RunGit = (args: readonly string[]) => Promise<GitResult>;

export const pointerStart = 'version https://git-lfs.github.com/spec/v1';

export const lfsRefusal = (path: string): SandboxError =>
  new SandboxError(
    'Unsupported',
    `The source keeps files such as ${path} in Git LFS, and Sandbay cannot fetch their content. To work with the pointer files instead, give the source \`lfs: 'pointers'\` (the command takes --lfs-pointers).`,
    { details: { path } },
  );

export async function refuseLfs(run: RunGit, commit: string, choice: LfsChoice): Promise<void> {
  if (choice === 'pointers') return;
  const find = async (pattern: string, paths: string): Promise<string | undefined> => {
    const options = ['-lzaG', '--no-color', '--full-name', '--no-recurse-submodules'];
    const { stdout } = await run(['grep', ...options, '-e', pattern, commit, '--', paths]);
    return stdout.split('\0')[0]?.slice(commit.length + 1);
  };
  // Asked first, since it reads only a few files.
  if (!(await find('filter=lfs', ':(top,glob)**/.gitattributes'))) return;
  const pointer = await find(`^${pointerStart}$`, ':/');
  if (pointer) throw lfsRefusal(pointer);
}
