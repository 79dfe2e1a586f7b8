import { callerVariables } from '../../support/caller/variables.ts';
import { checkAborted, SandboxError } from '../../support/errors/sandbox-error.ts';
import { terminated } from '../git/included.ts';
import type { Repository } from './git.ts';

/** A tar archive of files in a folder on the caller's side, as fast as it is read. Links stay links. */
export async function* archiveOf({ path, signal }: Repository, files: readonly string[]): AsyncGenerator<Uint8Array> {
  const { execa } = await import('execa');
  const child = execa('tar', ['-cf', '-', '--no-recursion', '--null', '-T', '-'], {
    cwd: path,
    // With "./" before it, no name reads as an option.
    input: terminated(files.map((file) => `./${file}`)),
    reject: false,
    buffer: { stdout: false },
    extendEnv: false,
    // The tar of macOS would add a file for each one's extended attributes.
    env: { ...callerVariables((name) => name === 'PATH'), COPYFILE_DISABLE: '1' },
    ...(signal && { cancelSignal: signal }),
  });
  try {
    yield* child.stdout;
    const { failed, code, stderr } = await child;
    checkAborted(signal);
    if (!failed) return;
    const reason = code === 'ENOENT' ? 'tar is not on PATH. Install it.' : stderr.trim();
    const details = { step: 'fetch', path, stderr };
    throw new SandboxError('WorkspaceFailed', `Cannot copy files from ${path}: ${reason}`, { details });
  } finally {
    child.kill();
  }
}
