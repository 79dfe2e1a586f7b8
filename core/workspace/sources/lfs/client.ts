import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { makeScratch } from '../../../support/caller/scratch.ts';
import type { Remote } from '../../git/remote.ts';
import { run } from '../../git/working-tree.ts';
import { commonDirectory, git, type Repository, type RunGit } from '../git.ts';
import { gitWith } from '../remote/access.ts';

export interface LfsClient {
  /** The repository whose settings and remotes count, and the commit whose `.lfsconfig` does. */
  readonly repository: Repository;
  readonly commit: string;
  /** A server to use in place of the repository's own. */
  readonly remote?: Remote | undefined;
  /** The store that it fetches into and pushes from. */
  readonly storage: string;
}

/** A value as git's settings files write it. */
const quoted = (value: string): string => `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/**
 * Lends the caller's git-lfs in a repository that stands in for the source, since it writes settings and hooks
 * where it runs. The HEAD there holds `texts` and nothing else, so `git lfs fetch` brings only those pointers.
 */
export async function withLfs<T>(
  { repository, commit, remote, storage }: LfsClient,
  texts: readonly string[],
  work: (lfs: RunGit) => Promise<T>,
): Promise<T> {
  const { path, remove } = await makeScratch('lfs');
  try {
    const standIn = { path, signal: repository.signal };
    const files = [
      ['.gitattributes', '*.bin filter=lfs'],
      ['.lfsconfig', (await git(repository, ['cat-file', 'blob', `${commit}:.lfsconfig`])).stdout],
      ...texts.map((text, index) => [`${index}.bin`, text]),
    ].map(([name, text = '']) => `M 644 inline ${name}\ndata ${Buffer.byteLength(text)}\n${text}\n`);
    await run(standIn, ['init', '--quiet', '--template=', '--initial-branch=main']);
    const header = 'commit refs/heads/main\ncommitter Sandbay <agent@sandbay.invalid> 0 +0000\ndata 0\n';
    await run(standIn, ['fast-import', '--quiet'], header + files.join(''));
    const source = join(await commonDirectory(repository), 'config');
    const settings = [
      `[include]\npath = ${quoted(source)}\n[core]\nbare = false`,
      `[lfs]\nstorage = ${quoted(storage)}\nlocksverify = false\nfetchrecentalways = false`,
      remote ? `[remote "sandbay"]\nurl = ${quoted(remote.url)}\n[remote]\nlfsdefault = sandbay` : '',
    ];
    // Given with `-c`, they would hold for a remote on this machine too, and hide its store.
    await appendFile(join(path, '.git/config'), settings.join('\n'));
    const signedIn = gitWith(standIn, remote ?? { url: '' });
    return await work((args, input) => signedIn(['lfs', ...args], input));
  } finally {
    await remove();
  }
}
