import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';

export const standInName = 'sandbay';

/** A container can run as a number that has no name. */
export function callerName(): string {
  try {
    return userInfo().username;
  } catch {
    return standInName;
  }
}

/** Not the caller's own shell, whose start-up files are in another HOME, and which may not be POSIX. */
export const loginShell = (): string => (existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh');

export const accountVariables = (name: string): Record<string, string> => ({
  USER: name,
  LOGNAME: name,
  SHELL: loginShell(),
});
