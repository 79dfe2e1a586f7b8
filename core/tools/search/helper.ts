import { limits } from '../../../spec/limits.ts';
import { unwrap } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { ExecResult } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import type { Call } from '../call.ts';
import { privateDirectories } from '../paths.ts';

/** Makes ripgrep walk a tree by its .gitignore files alone. */
export const ripgrepTree: readonly string[] = [
  ...'rg --no-config --hidden --no-require-git --no-ignore-dot --no-ignore-global --no-ignore-exclude'.split(' '),
  '--no-ignore-messages',
  ...privateDirectories.flatMap((name) => ['-g', `!${name}`]),
];

export const tooMuch = (why: string): SandboxError =>
  new SandboxError('LimitExceeded', `The search ${why}. Give a narrower path.`);

/** Runs one of Sandbay's own scripts in the root. It gets `paths`, which are relative to that, for `xargs -0`. */
export async function runOnPaths(
  call: Call,
  script: string,
  paths: readonly string[],
  args: readonly string[] = [],
): Promise<ExecResult> {
  const argv = ['sh', '-c', script, 'sandbay', ...args];
  // With "./" in front, no name reads as an option.
  const stdin = paths.map((path) => `./${path}\0`).join('');
  const timeoutMs = limits.searchMs;
  const cwd = await call.realRoot();
  const result = await unwrap(call.sandbox.exec(own({ argv, stdin, cwd, timeoutMs, signal: call.signal })));
  if (result.outcome === 'timedOut') throw tooMuch(`took more than ${timeoutMs / 1000} s`);
  if (result.truncated) throw tooMuch('met too many files');
  return result;
}

/** What a helper complained of, such as a directory that may not be read. */
export const complaints = (stderr: string): string[] =>
  stderr === '' ? [] : [`[Not all could be read: ${stderr.trim().split('\n').slice(0, 3).join('; ').slice(0, 300)}]`];
