import { messageOf, toSandboxError } from '../../../support/errors/convert.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';

// As glibc, musl, macOS and the shells word them in the C locale.
const errnos = Object.entries({
  ENOENT: /no such file|nonexistent|no such program/i,
  EEXIST: /file exists|not as expected/i,
  EACCES: /permission denied|not executable/i,
  EPERM: /operation not permitted/i,
  EROFS: /read-only file system/i,
  EISDIR: /is a directory/i,
  ENOTDIR: /not a directory/i,
  ENOTEMPTY: /directory not empty/i,
  EINVAL: /invalid argument/i,
  ELOOP: /levels of symbolic links|symbolic link loop/i,
  ENAMETOOLONG: /name too long/i,
  ENOSPC: /no space left/i,
  EDQUOT: /quota exceeded/i,
  EFBIG: /file too large/i,
  E2BIG: /argument list too long/i,
  EXDEV: /different file systems|cross-device/i,
});

/** The error for what a tool printed. Only its last words count, since a path before them can hold any text. */
export function failure(action: string, stderr: string): SandboxError {
  const reason = stderr.trim().split(/: |\n/).at(-1) || 'a tool failed and gave no reason';
  const code = errnos.find(([, wording]) => wording.test(reason))?.[0];
  return toSandboxError(Object.assign(new Error(reason), { code }), action);
}

export function lost(cause?: unknown): SandboxError {
  if (SandboxError.isInstance(cause)) return cause;
  const why = cause === undefined ? 'its output broke off' : messageOf(cause);
  return new SandboxError('ConnectionLost', `The sandbox’s shell stopped answering: ${why}. Connect again.`, { cause });
}
