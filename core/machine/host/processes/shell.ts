import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { scriptArguments } from '../../script-arguments.ts';

const found = new Map<string, string | undefined>();

/** The argv that runs a script: bash without rc files, or sh where there is no bash. */
export function shellArgv(script: string, searchPath = ''): string[] {
  if (!found.has(searchPath)) {
    const directories = [...searchPath.split(':').filter(isAbsolute), '/bin', '/usr/bin'];
    found.set(searchPath, directories.map((directory) => join(directory, 'bash')).find(existsSync));
  }
  const bash = found.get(searchPath);
  const shell = bash ?? '/bin/sh';
  const { before, after } = scriptArguments(script);
  return [shell, ...(bash ? ['--norc'] : []), ...before, ...(after.length > 0 ? [shell, ...after] : [])];
}
