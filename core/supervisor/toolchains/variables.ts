import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { isWithin } from '../../support/paths.ts';
import { realPathOf } from '../store/paths.ts';
import type { StoredSandbox } from '../store/store.ts';
import { findManagers, namedBy } from './managers.ts';
import { belongsToProject } from './project-path.ts';

/** The caller's PATH, less the programs of any project that the sandbox was not given. */
function pathFor({ root, record: { walls } }: StoredSandbox, path: string): string {
  const given = [root, ...(walls?.readable ?? []), ...(walls?.writable ?? [])];
  const isGiven = (entry: string): boolean => given.some((each) => isWithin(realPathOf(entry) ?? entry, each));
  const kept = path
    .split(':')
    .filter((entry) => !isAbsolute(entry) || !belongsToProject(resolve(entry)) || isGiven(entry));
  // An empty PATH would mean the working directory.
  return kept.join(':') || '/usr/bin:/bin';
}

/** What leads programs to the caller's toolchains, now that HOME does not. */
export function toolchainVariables(sandbox: StoredSandbox): Record<string, string> {
  const variables: Record<string, string> = {};
  if (process.env.PATH !== undefined) variables.PATH = pathFor(sandbox, process.env.PATH);
  for (const { variable, directory, own } of findManagers()) if (own === undefined) variables[variable] = directory;
  const java = namedBy('JAVA_HOME');
  if (java !== undefined) variables.JAVA_HOME = java;
  if (variables.MISE_DATA_DIR !== undefined) {
    // mise keeps what it trusts in HOME, and would take the caller's own settings for those of a project above.
    variables.MISE_TRUSTED_CONFIG_PATHS = sandbox.root;
    variables.MISE_CEILING_PATHS = `${sandbox.directory}:${homedir()}`;
  }
  return variables;
}
