import { accessSync, existsSync } from 'node:fs';
import { posix } from 'node:path';
import { isWithin } from '../../support/paths.ts';
import { callerPath, realPathOf } from '../store/paths.ts';

export { realPathOf };

export const isWithinAny = (path: string, directories: readonly string[]): boolean =>
  directories.some((directory) => isWithin(path, directory));

/** The directories above a path, nearest first, short of `/`. */
export function ancestorsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '/' ? [] : [parent, ...ancestorsOf(parent)];
}

/** Drops the paths that are within another. */
export function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => !ancestorsOf(path).some((parent) => all.has(parent))).sort();
}

/** Whether someone who can write `writable` decides what a path leads to. */
export const passesThrough = (path: string, writable: readonly string[]): boolean =>
  writable.length > 0 && [path, ...ancestorsOf(path)].some((step) => isWithinAny(realPathOf(step) ?? step, writable));

/** The caller's PATH, less relative entries and those that lead through `writable`. */
export const trustedPath = (writable: readonly string[]): string[] =>
  callerPath().filter((entry) => !passesThrough(entry, writable));

/** A program that is to run outside a jail, from the caller's PATH or else `more`. One in `writable` is passed over. */
export const trustedProgram = (
  name: string,
  writable: readonly string[],
  more: readonly string[] = [],
): string | undefined =>
  [...trustedPath([]), ...more]
    .map((directory) => posix.join(directory, name))
    .find((path) => existsSync(path) && !passesThrough(path, writable));

export function mayAccess(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}
