import { isAbsolute } from 'node:path';
import { accountVariables } from '../store/account.ts';
import type { StoredSandbox } from '../store/store.ts';
import { toolchainVariables } from '../toolchains/variables.ts';
import { isWithinAny, realPathOf } from './paths.ts';
import { jailUser } from './system-files.ts';
import { wallsOf } from './walls.ts';

/** What a jail's commands have in their environment, where that differs from the machine's. */
export function jailVariables(sandbox: StoredSandbox): Record<string, string> {
  const { toolchains, links } = wallsOf(sandbox);
  // fnm gives each shell a link of its own to the same Node, and the jail has only its creator's.
  const inJail = (entry: string): string => {
    const real = isAbsolute(entry) ? realPathOf(entry) : undefined;
    const isThere = isWithinAny(entry, [...toolchains, ...Object.keys(links)]);
    return real !== undefined && !isThere && isWithinAny(real, toolchains) ? real : entry;
  };
  const variables = toolchainVariables(sandbox);
  if (variables.PATH !== undefined) variables.PATH = variables.PATH.split(':').map(inJail).join(':');
  return { ...variables, ...accountVariables(jailUser().name), TMPDIR: '/tmp' };
}
