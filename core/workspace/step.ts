import { randomUUID } from 'node:crypto';
import { err, ok, ResultAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { ExecResult, Sandbox } from '../generated/types.ts';
import { sessionName, stateDirectory, type Worktree } from './layout.ts';
import { exits, prelude } from './scripts/prelude.ts';

export interface Step {
  /** What `details.step` calls it. */
  readonly name: 'fetch' | 'checkout' | 'changes' | 'writeLocalFile' | 'publish' | 'close';
  readonly script: string;
  readonly args?: readonly string[];
  readonly signal?: AbortSignal | undefined;
  /** The errors that this script's own exit codes stand for. */
  readonly refusals?: Readonly<Record<number, () => SandboxError>>;
}

const temporaryPath = (sandbox: Sandbox): string => `${stateDirectory(sandbox)}/tmp/${randomUUID()}`;

export const checkoutLost = (sandbox: Sandbox, sessionId: string): SandboxError =>
  new SandboxError(
    'CheckoutLost',
    `Session ${JSON.stringify(sessionId)} has no checkout in sandbox ${sandbox.id}: it was closed, removed or never opened there. Open it without \`resume\` to start afresh.`,
    { details: { sessionId } },
  );

function failure({ sandbox, sessionId }: Worktree, step: Step, { exitCode, stderr }: ExecResult): SandboxError {
  if (exitCode === exits.lost) return checkoutLost(sandbox, sessionId);
  const reason = stderr.trim() || `exit code ${exitCode}`;
  const message = `The ${step.name} step of session ${JSON.stringify(sessionId)} failed in sandbox ${sandbox.id}: ${reason}`;
  const details = { step: step.name, sessionId, exitCode, stderr };
  return step.refusals?.[exitCode]?.() ?? new SandboxError('WorkspaceFailed', message, { details });
}

/** Runs a script in the sandbox, and gives what it printed. */
export function runStep(worktree: Worktree, step: Step): Fallible<string> {
  const { sandbox, sessionId, repository, directory, base } = worktree;
  const place = [stateDirectory(sandbox), sessionName(sessionId), repository, directory, base, temporaryPath(sandbox)];
  return sandbox
    .exec({ argv: ['sh', '-c', prelude + step.script, 'sandbay', ...place, ...(step.args ?? [])], signal: step.signal })
    .andThen((result) => (result.exitCode === 0 ? ok(result.stdout) : err(failure(worktree, step, result))));
}

/** Lends a path for a file on its way in or out, and removes the file however the work ends. */
export function withTransferFile<T>(sandbox: Sandbox, work: (path: string) => Fallible<T>): Fallible<T> {
  const path = temporaryPath(sandbox);
  const run = async () => {
    const result = await work(path);
    // A file left behind costs only space, so it does not fail the work.
    await sandbox.remove({ path, force: true });
    return result;
  };
  return new ResultAsync(run());
}
