import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../support/paths.ts';
import { namedBy } from './managers.ts';

const projectFiles = ['.git', 'pyproject.toml', 'setup.py', 'requirements.txt'];

const isProject = (directory: string): boolean =>
  !isWithin(homedir(), directory) && projectFiles.some((name) => existsSync(join(directory, name)));

/** Where npx, pnpm and yarn install tools that belong to no project. */
const installedTools = /\/(_npx|dlx|yarn\/global|install\/global)\//;

/**
 * Whether a folder on the caller's PATH holds a project's own programs, as under `npx` or in an activated virtual
 * environment. Those would run in place of a checkout's, and on the caller's sources.
 */
export function belongsToProject(entry: string): boolean {
  if (entry.endsWith('/node_modules/.bin')) return !installedTools.test(entry);
  const prefix = dirname(entry);
  if (basename(entry) === 'bin' && existsSync(join(prefix, 'pyvenv.cfg'))) {
    // Images activate one in /opt to hold their tools.
    return isProject(dirname(prefix)) || (prefix === namedBy('VIRTUAL_ENV') && !/^\/(opt|usr)\//.test(prefix));
  }
  return false;
}
