import { isWithin } from '../support/paths.ts';

/** Makes a path under `alias`, a framework's name for the root, relative to the root. Other paths stay. */
export const underRoot = (alias: string, path: string): string =>
  isWithin(path, alias) ? `.${path.slice(alias.length)}` : path;
