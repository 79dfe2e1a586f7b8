import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { HostRepositoryOptions } from '../../../support/generated/types.ts';
import type { RunGit } from '../git.ts';

export type LfsChoice = HostRepositoryOptions['lfs'];

/** A file whose content is kept in Git LFS. */
export interface Pointer {
  readonly path: string;
  /** Where a store keeps the content, below its `objects`. */
  readonly place: string;
  readonly oid: string;
  readonly size: number;
}

export const pointerStart = 'version https://git-lfs.github.com/spec/v1';

export const pointerText = ({ oid, size }: Pick<Pointer, 'oid' | 'size'>): string =>
  `${pointerStart}\noid sha256:${oid}\nsize ${size}\n`;

export const placeOf = (oid: string): string => `${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`;

export const lfsRefusal = (path: string, why: string): SandboxError =>
  new SandboxError(
    'Unsupported',
    `The source keeps files such as ${path} in Git LFS, and ${why}\nTo work with the pointer files instead, give the source \`lfs: 'pointers'\` (the command takes --lfs-pointers).`,
    { details: { path } },
  );

/** The files of a commit that read as pointers, if it uses Git LFS at all. */
export async function findPointers(run: RunGit, commit: string): Promise<Pointer[]> {
  const options = ['-znaG', '--no-color', '--no-column', '--full-name', '--no-recurse-submodules'];
  const grep = async (pattern: string, paths: string): Promise<string> =>
    (await run(['grep', ...options, '-A2', '-e', pattern, commit, '--', paths])).stdout;
  // Asked first, since it reads only a few files.
  if (!(await grep('filter=lfs', ':(top,glob)**/.gitattributes'))) return [];
  const lines = [pointerStart, 'oid sha256:([0-9a-f]{64})', 'size (\\d+)'];
  const pointer = lines.map((text, index) => `${commit}:${index ? '\\1' : '([^\\0]+)'}\\0(?:${index + 1})\\0${text}`);
  const found = (await grep(`^${pointerStart}$`, ':/')).matchAll(new RegExp(pointer.join('\n'), 'g'));
  return [...found].map(([, path = '', oid = '', size]) => ({ path, oid, place: placeOf(oid), size: Number(size) }));
}
