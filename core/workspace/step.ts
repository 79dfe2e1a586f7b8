import { randomUUID } from 'node:crypto';
import { err, ok, ResultAsync } from 'neverthrow';
import { limits } from '../../spec/limits.ts';
import { withVariables } from '../machine/shell/quote.ts';
import { attempt, type Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { ExecResult, Sandbox } from '../support/generated/types.ts';
import { own } from '../support/own-command.ts';
import { exits } from './exits.ts';
import { type Session, sessionName, stateDirectory } from './layout.ts';
import { readRecord } from './record.ts';
import prelude from './scripts/prelude.sh.ts';
import { beneathReleased } from './view/view.ts';

export interface Step {
  /** What `details.step` calls it. */
  readonly name:
    | 'fetch'
    | 'checkout'
    | 'changes'
    | 'writeLocalFile'
    | 'checkpoint'
    | 'restore'
    | 'update'
    | 'publish'
    | 'close';
  /** It starts with scripts/prelude.sh. */
  readonly script: string;
  readonly args?: readonly string[];
  readonly signal?: AbortSignal | undefined;
  /** The errors that this script's own exit codes stand for. */
  readonly refusals?: Readonly<Record<number, () => SandboxError>>;
}

/** Starts the line by which a patch names a file that it does not hold. */
export const leftOut: string = `# Not in this patch, as it is over ${limits.patchedFileBytes / 2 ** 20} MiB:`;

/** With an instance after it, names a variable that marks the processes of that one set-up. */
export const setupMarker = 'SANDBAY_SETUP_';

const constants = {
  ...Object.fromEntries(Object.entries(exits).map(([name, code]) => [`exit_${name}`, code])),
  patched_bytes: limits.patchedFileBytes,
  extras_bytes: limits.savedExtrasBytes,
  left_out: leftOut,
  setup_marker: setupMarker,
};

/** The script of a step that is one line long. */
export const snippet = (line: string): string => prelude + line;

export const temporaryPath = (sandbox: Sandbox): string => `${stateDirectory(sandbox)}/tmp/${randomUUID()}`;

export function checkoutLost(sandbox: Sandbox, sessionId: string, repository?: string): SandboxError {
  const session = `Session ${JSON.stringify(sessionId)}`;
  const message = repository
    ? `${session} has lost its checkout of ${JSON.stringify(repository)} in sandbox ${sandbox.id}. Close the session through the workspace; \`recover\` then gives the changes to the other repositories.`
    : `${session} has no checkout in sandbox ${sandbox.id}: it was closed, removed or never opened there. Open it without \`resume\` to start afresh.`;
  return new SandboxError('CheckoutLost', message, { details: { sessionId, ...(repository && { repository }) } });
}

export const outOfTime = (step: Step['name'], sessionId: string, limit: number | undefined): SandboxError =>
  new SandboxError(
    'WorkspaceFailed',
    `The ${step} step of session ${JSON.stringify(sessionId)} took more than ${limit} ms. Raise \`stepTimeoutMs\`.`,
    { details: { step, sessionId, exitCode: 124, stderr: '' } },
  );

const fullDisk = /No space left on device|Out of diskspace|quota exceeded/i;

export function stepFailure({ sandbox, sessionId, settings }: Session, step: Step, result: ExecResult): SandboxError {
  const { exitCode, stderr } = result;
  if (result.outcome === 'timedOut') return outOfTime(step.name, sessionId, settings.stepTimeoutMs);
  if (exitCode === exits.lost) return checkoutLost(sandbox, sessionId, stderr === '.' ? undefined : stderr);
  const said = stderr.trim() || `exit code ${exitCode}`;
  const reason = fullDisk.test(stderr) ? `the disk is full. Free some space there, and try again.\n${said}` : said;
  const message = `The ${step.name} step of session ${JSON.stringify(sessionId)} failed in sandbox ${sandbox.id}: ${reason}`;
  const details = { step: step.name, sessionId, exitCode, stderr };
  return step.refusals?.[exitCode]?.() ?? new SandboxError('WorkspaceFailed', message, { details });
}

function execOnce(session: Session, { script, args = [], signal }: Step): Fallible<ExecResult> {
  const { sandbox, sessionId, instance, directory, repositories } = session;
  const state = stateDirectory(sandbox);
  const name = session.name ?? sessionName(sessionId);
  const place = [state, name, instance, directory, temporaryPath(sandbox), `${repositories.length}`];
  const each = repositories.flatMap(({ name, path, base, bare }) => [
    name,
    path,
    base,
    bare ?? `${state}/repositories/${name}.git`,
  ]);
  const argv = ['sh', '-c', withVariables(constants, script), 'sandbay', ...place, ...each, ...args];
  return beneathReleased(sandbox).exec(own({ argv, signal, timeoutMs: session.settings.stepTimeoutMs }));
}

/** `part` may be narrowed, and an update is of all the repositories. */
const endUpdate = (part: Session, signal: AbortSignal | undefined): Fallible<unknown> =>
  readRecord(part.sandbox, part.sessionId, part.settings).andThen((whole) => {
    if (!whole) return err(checkoutLost(part.sandbox, part.sessionId));
    return attempt(() => import('./update/recover.sh.ts')).andThen(({ default: script }) =>
      runStep(whole, { name: 'update', script, signal }),
    );
  });

/** Runs a script in the sandbox, and leaves its exit code to the caller. */
export function execStep(session: Session, step: Step, triesLeft = 3): Fallible<ExecResult> {
  return execOnce(session, step).andThen((result) =>
    result.exitCode === exits.updating && triesLeft > 0
      ? endUpdate(session, step.signal).andThen(() => execStep(session, step, triesLeft - 1))
      : ok(result),
  );
}

/** Runs a script in the sandbox, and gives what it printed. */
export const runStep = (session: Session, step: Step): Fallible<string> =>
  execStep(session, step).andThen((result) =>
    result.exitCode === 0 ? ok(result.stdout) : err(stepFailure(session, step, result)),
  );

/** A file left behind costs only space, so this never fails. */
export const removeTransferFiles = (sandbox: Sandbox, ...paths: string[]): Fallible<unknown> =>
  beneathReleased(sandbox)
    .exec(own({ argv: ['rm', '-rf', ...paths] }))
    .orElse(() => ok());

/** Lends a path for a file on its way in or out, and removes the file however the work ends. */
export function withTransferFile<T>(sandbox: Sandbox, work: (path: string) => Fallible<T>): Fallible<T> {
  const path = temporaryPath(sandbox);
  return new ResultAsync(Promise.resolve(work(path)).finally(() => removeTransferFiles(sandbox, path)));
}
