import { lstatSync, mkdirSync } from 'node:fs';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';

/**
 * The user's private place for sockets. It ignores TMPDIR: every caller must find the same one, and a
 * socket's path has room for only about 100 bytes.
 */
export function runtimeDirectory(): string {
  const uid = process.geteuid?.();
  const path = `/tmp/sandbay-${uid}`;
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const stats = lstatSync(path);
  if (stats.isDirectory() && stats.uid === uid && (stats.mode & 0o077) === 0) return path;
  throw new SandboxError(
    'PermissionDenied',
    `${path} must be a directory of your own with mode 0700. Remove it, and try again.`,
  );
}
