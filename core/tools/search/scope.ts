import { posix } from 'node:path';
import { unwrap } from '../../support/errors/result.ts';
import type { FileType } from '../../support/generated/types.ts';
import type { Call } from '../call.ts';
import { locateExisting } from '../paths.ts';
import { entering, type Rules, rulesIn } from './gitignore.ts';

/** Where a search looks. */
export interface Scope {
  /** Relative to the root, or empty. */
  readonly path: string;
  readonly type: FileType;
  /** The rules that reach it from the directories above. */
  readonly inherited: readonly Rules[];
  /** Whether a file below it, given relative to the root, matches the glob. */
  readonly wants: (path: string) => boolean;
}

export async function scopeOf(call: Call, given = '.', glob?: string): Promise<Scope> {
  const located = await locateExisting(call, given);
  const path = posix.relative(await call.realRoot(), located.path);
  const start = path && `${path}/`;
  const above = [...start.matchAll(/[^/]+/g)].map(({ index }) => start.slice(0, index));
  const [type, rules] = await Promise.all([
    path === ''
      ? 'directory'
      : unwrap(call.sandbox.stat({ path: located.path, signal: call.signal }).map((stat) => stat.type)),
    rulesIn(call, above),
  ] as const);
  const matches =
    glob && (await import('picomatch')).default(glob, { dot: true, basename: !glob.includes('/'), windows: false });
  return {
    path,
    type,
    inherited: entering(rules, start),
    wants: (file) => !matches || matches(file.slice(start.length)),
  };
}

/** A glob that repeats the path, or is absolute, finds nothing. */
export const nothingFound = (what: string, glob?: string): string =>
  `[${what}${glob?.includes('/') ? ' Note that glob is relative to path.' : ''}]`;
