import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';

const found = new Map<string, string | undefined>();

/** The argv that runs a script: bash without rc files, or sh where there is no bash. */
export function shellArgv(script: string, searchPath = ''): string[] {
  if (!found.has(searchPath)) {
    const directories = [...searchPath.split(':').filter(isAbsolute), '/bin', '/usr/bin'];
    found.set(searchPath, directories.map((directory) => join(directory, 'bash')).find(existsSync));
  }
  const bash = found.get(searchPath);
  // `--` keeps a script that starts with a dash from being read as an option.
  return bash === undefined ? ['/bin/sh', '-c', '--', script] : [bash, '--norc', '-c', '--', script];
}
