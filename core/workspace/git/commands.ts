import { ignore } from '../../support/errors/convert.ts';
import type { Fallible } from '../../support/errors/result.ts';
import type { Sandbox } from '../../support/generated/types.ts';
import { runGit } from './run.ts';

/** Runs git with its arguments, under a stand-in for whatever part of an identity the sandbox lacks. */
const asSomeone = [
  'sh',
  '-c',
  `git config user.name >/dev/null || set -- -c 'user.name=Sandbay agent' "$@"
  git config user.email >/dev/null || set -- -c user.email=agent@sandbay.invalid "$@"
  exec git "$@"`,
  'sandbay',
];

/** In git's porcelain format. */
export const status = (sandbox: Sandbox, cwd: string): Fallible<string> =>
  runGit(sandbox, { action: 'read the status', cwd, argv: ['git', '--no-optional-locks', 'status', '--porcelain'] });

export const add = (sandbox: Sandbox, cwd: string, paths: readonly string[]): Fallible<void> =>
  runGit(sandbox, { action: 'stage files', cwd, argv: ['git', 'add', '--', ...paths] }).map(ignore);

export const commit = (sandbox: Sandbox, cwd: string, message: string): Fallible<void> =>
  runGit(sandbox, { action: 'commit', cwd, argv: [...asSomeone, 'commit', '--file=-'], stdin: message }).map(ignore);

export const push = (sandbox: Sandbox, cwd: string): Fallible<void> =>
  runGit(sandbox, { action: 'push', cwd, argv: ['git', '-c', 'push.autoSetupRemote=true', 'push'] }).map(ignore);

export const pull = (sandbox: Sandbox, cwd: string): Fallible<void> =>
  runGit(sandbox, { action: 'pull', cwd, argv: [...asSomeone, 'pull', '--no-edit'] }).map(ignore);

/** `HEAD` when that is detached. */
export const branch = (sandbox: Sandbox, cwd: string): Fallible<string> =>
  runGit(sandbox, { action: 'read the branch', cwd, argv: ['git', 'branch', '--show-current'] }).map(
    (name) => name.trim() || 'HEAD',
  );
