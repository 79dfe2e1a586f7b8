import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Folder } from './tree.ts';

/** How to install what one folder depends on. */
export interface Recipe {
  /** The file that says so. */
  readonly from: string;
  /** The program that the commands need. */
  readonly needs: string;
  readonly commands: readonly string[];
  /** What runs its tests, where that is known. */
  readonly check?: string | undefined;
  /** Why, where a reader would wonder. */
  readonly note?: string;
}

export type Ecosystem = (folder: Folder) => Promise<Recipe | undefined> | Recipe | undefined;

export const isInstalled = (program: string): boolean =>
  (process.env.PATH ?? '').split(delimiter).some((directory) => {
    try {
      accessSync(join(directory, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });

/** What a manifest has at a path, whatever its shape turns out to be. */
export const dig = (value: unknown, ...path: string[]): unknown =>
  path.reduce(
    (inner, key) => (typeof inner === 'object' && inner !== null ? Reflect.get(inner, key) : undefined),
    value,
  );
