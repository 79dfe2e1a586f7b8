import { lstatSync, readFileSync } from 'node:fs';
import type { WallMark } from '../../../support/generated/types.ts';

/** Without `statx`, Node gives the time of the last change as the time of birth, even in /proc, which has none. */
const knowsBirths = (): boolean => lstatSync('/proc/version', { throwIfNoEntry: false })?.birthtimeMs === 0;
let usesBirths: boolean | undefined;

/** Tells a file from one that took its place, even with its inode's number. It is empty where there is none. */
export function identityOf(path: string): string {
  usesBirths ??= knowsBirths();
  try {
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.dev}:${stats.ino}:${usesBirths ? stats.birthtimeNs : ''}` : '';
  } catch {
    return '';
  }
}

function holds(path: string, pattern: string): boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return (
      stats?.isFile() === true && stats.size < 2 ** 20 && new RegExp(pattern, 'im').test(readFileSync(path, 'utf8'))
    );
  } catch {
    return false;
  }
}

/** The first path whose wall no longer does its job. Linux drops a mount when its file is replaced from outside. */
export const lostWall = (marks: readonly WallMark[]): string | undefined =>
  marks.find(({ path, identity, forbidden }) =>
    forbidden === undefined ? identityOf(path) !== identity : holds(path, forbidden),
  )?.path;
