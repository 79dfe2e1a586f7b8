import { posix } from 'node:path';
import { err, ok } from 'neverthrow';
import type { Fallible } from '../../support/errors/result.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { ExecInput, ExecResult, Sandbox } from '../../support/generated/types.ts';
import { own } from '../../support/own-command.ts';
import { refused } from './remote.ts';

export interface GitCall extends Pick<ExecInput, 'cwd' | 'env' | 'stdin' | 'signal'> {
  /** Completes "Cannot …". */
  readonly action: string;
  readonly argv: readonly string[];
  /** Kept out of the error. */
  readonly secret?: string | undefined;
}

function failure(sandbox: Sandbox, { action, secret }: GitCall, result: ExecResult): SandboxError {
  // `git commit` says on stdout that there is nothing to commit.
  const said = result.stderr.trim() || result.stdout.trim() || `exit code ${result.exitCode}`;
  const stderr = secret ? said.replaceAll(secret, '***') : said;
  const code = refused.test(stderr) ? 'Authentication' : 'WorkspaceFailed';
  return new SandboxError(code, `Cannot ${action} in sandbox ${sandbox.id}: ${stderr}`, {
    operation: 'git',
    details: { step: 'git', exitCode: result.exitCode, stderr },
  });
}

/** Runs git, or a script of git commands, in a sandbox. Gives what it printed, and fails if it does. */
export function runGit(sandbox: Sandbox, call: GitCall): Fallible<string> {
  const { argv, cwd, stdin, signal } = call;
  // The ceiling keeps git out of a repository that happens to hold the whole sandbox.
  const env = { GIT_TERMINAL_PROMPT: '0', GIT_CEILING_DIRECTORIES: posix.dirname(sandbox.root), ...call.env };
  return sandbox
    .exec(own({ argv, cwd, stdin, signal, env: { ...env, LANGUAGE: 'en' } }))
    .andThen((result) => (result.exitCode === 0 ? ok(result.stdout) : err(failure(sandbox, call, result))));
}
