import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Launch } from './launch.ts';

export function executable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Behind a shell, a program that cannot start would look like one that exited with 127. */
export function checkProgram({ argv: [program = ''], cwd, env }: Launch): void {
  // A bad directory is reported when the command is launched.
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) return;
  const directories = program.includes('/') ? [''] : (env.PATH ?? '/usr/bin:/bin').split(':');
  const paths = directories.map((directory) => resolve(cwd, directory, program));
  if (paths.some(executable)) return;
  throw paths.some((path) => existsSync(path))
    ? new SandboxError('PermissionDenied', `Cannot run ${program}: it is not executable.`)
    : new SandboxError('NotFound', `Cannot run ${program}: there is no such program.`);
}
