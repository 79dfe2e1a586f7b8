import { constants, copyFile, cp, lstat, readlink, realpath, stat, symlink, unlink, utimes } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { ErrorCode } from '../../../../spec/errors.ts';
import { errnoOf, ignoring } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { CopyInput } from '../../../support/generated/types.ts';

const refusals = new Map<string | undefined, [ErrorCode, string]>([
  ['ERR_FS_CP_DIR_TO_NON_DIR', ['NotDirectory', 'a directory cannot replace a file']],
  ['ERR_FS_CP_NON_DIR_TO_DIR', ['IsDirectory', 'a file cannot replace a directory']],
  ['ERR_FS_CP_EINVAL', ['InvalidInput', 'the destination is the source, or lies within it']],
]);

/**
 * Copies a link onto another link, and tells whether that was the case. `cp` would judge the target from
 * the host's working directory, and replace the link even when told not to overwrite.
 */
async function linkOverLink(from: string, to: string, overwrite: boolean): Promise<boolean> {
  const old = await lstat(to, { bigint: true }).catch(() => undefined);
  if (!old?.isSymbolicLink()) return false;
  const source = await lstat(from, { bigint: true });
  if (!source.isSymbolicLink() || (source.ino === old.ino && source.dev === old.dev)) return false;
  if (!overwrite) return true;
  const target = await readlink(from);
  // `to` may lead through the very link that it names.
  const place = `${await realpath(dirname(to))}/${basename(to)}`;
  await unlink(place);
  await symlink(target, place);
  return true;
}

async function copyTree(from: string, to: string, input: CopyInput): Promise<void> {
  const { overwrite: force = true, preserveTimestamps = false, signal } = input;
  // When both paths are bad, `cp` reports whichever it hears of first.
  await lstat(from);
  // `cp` takes no signal, but asks this before each entry.
  const filter = async (source: string, copied: string): Promise<boolean> =>
    !signal?.aborted && !(await linkOverLink(source, copied, force));
  await cp(from, to, { recursive: true, verbatimSymlinks: true, force, preserveTimestamps, filter }).catch((error) => {
    const errno = errnoOf(error);
    const refusal = refusals.get(errno);
    if (refusal === undefined) throw error;
    throw new SandboxError(refusal[0], `Cannot copy ${from} to ${to}: ${refusal[1]}.`, { details: { errno } });
  });
  signal?.throwIfAborted();
}

export async function copy(from: string, to: string, input: CopyInput): Promise<void> {
  if (input.recursive) return copyTree(from, to, input);
  const source = await stat(from);
  // Given a directory, `copyFile` would remove the destination before it fails.
  if (source.isDirectory()) {
    const message = `Cannot copy ${from}: it is a directory. Set \`recursive\` to copy all that it holds.`;
    throw new SandboxError('IsDirectory', message, { details: { errno: 'EISDIR' } });
  }
  // Opening a FIFO would wait for its other end, on one of the few threads that do all file work.
  if (source.isFIFO() || (await stat(to).catch(() => undefined))?.isFIFO()) {
    throw new SandboxError('InvalidInput', `Cannot copy ${from} to ${to}: one is a pipe. Use a command.`);
  }
  const keep = input.overwrite === false;
  await copyFile(from, to, keep ? constants.COPYFILE_EXCL : 0).then(
    () => (input.preserveTimestamps ? utimes(to, source.atime, source.mtime) : undefined),
    keep ? ignoring('EEXIST') : undefined,
  );
}
