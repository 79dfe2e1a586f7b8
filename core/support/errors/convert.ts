import { format } from 'node:util';
import type { ErrorCode } from '../../../spec/errors.ts';
import { SandboxError } from './sandbox-error.ts';

const codeByErrno: Readonly<Record<string, ErrorCode>> = {
  ENOENT: 'NotFound',
  ECONNREFUSED: 'NotFound',
  EEXIST: 'AlreadyExists',
  EADDRINUSE: 'AlreadyExists',
  EACCES: 'PermissionDenied',
  EPERM: 'PermissionDenied',
  EROFS: 'PermissionDenied',
  EISDIR: 'IsDirectory',
  ERR_FS_EISDIR: 'IsDirectory',
  ENOTDIR: 'NotDirectory',
  ENOTEMPTY: 'NotEmpty',
  EINVAL: 'InvalidInput',
  ERR_OUT_OF_RANGE: 'InvalidInput',
  ELOOP: 'InvalidInput',
  ENAMETOOLONG: 'InvalidInput',
  E2BIG: 'LimitExceeded',
  EDQUOT: 'LimitExceeded',
  EFBIG: 'LimitExceeded',
  EMFILE: 'LimitExceeded',
  ENFILE: 'LimitExceeded',
  ENOSPC: 'LimitExceeded',
  EPIPE: 'Closed',
  ABORT_ERR: 'Aborted',
};

/** The `code` of an error from Node, such as `ENOENT`. */
export const errnoOf = (error: unknown): string | undefined =>
  typeof error === 'object' && error !== null && 'code' in error && typeof error.code === 'string'
    ? error.code
    : undefined;

/** Anything can be thrown, and `String` itself throws on an object without a prototype. */
export const messageOf = (error: unknown): string => format('%s', error instanceof Error ? error.message : error);

/** Converts what Node or a library threw. `action` completes "Cannot …". */
export function toSandboxError(error: unknown, action?: string): SandboxError {
  if (SandboxError.isInstance(error)) return error;
  const errno = errnoOf(error);
  const code = Object.entries(codeByErrno).find(([name]) => name === errno)?.[1] ?? 'Failed';
  // Node words system errors as "ENOENT: no such file or directory, open '/path'".
  const reason = /^E[A-Z0-9]+: ([^,]+),/.exec(messageOf(error))?.[1] ?? messageOf(error);
  const message = action === undefined ? messageOf(error) : `Cannot ${action}: ${reason}.`;
  return new SandboxError(code, message, { cause: error, details: { errno } });
}

/** A `catch` handler that turns the given system errors into `undefined`. */
export const ignoring =
  (...errnos: string[]) =>
  (error: unknown): undefined => {
    if (!errnos.includes(errnoOf(error) ?? '')) throw error;
  };

/** Drops an error or a value that nobody has a use for. */
export const ignore = (): void => {};
