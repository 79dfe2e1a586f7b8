import { type Dirent, readdirSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';

/** Gives `undefined` for a path that leads nowhere, or where the caller may not go. */
export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** Gives none for a directory that cannot be listed. */
export function entriesOf(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The paths that a pattern names below `base`. A `*` stands for every name in its directory. */
export const expand = (base: string, pattern: string): string[] =>
  pattern
    .split('/')
    .reduce(
      (paths, step) =>
        paths.flatMap((path) =>
          step === '*' ? entriesOf(path).map(({ name }) => join(path, name)) : join(path, step),
        ),
      [base],
    );

/** The absolute entries of the caller's PATH. */
export const callerPath = (): string[] =>
  (process.env.PATH ?? '')
    .split(':')
    .filter((entry) => posix.isAbsolute(entry))
    .map((entry) => posix.resolve(entry));
