import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { errAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { CheckoutRestoreInput, Restored } from '../support/generated/types.ts';
import { exits } from './exits.ts';
import type { Session } from './layout.ts';
import saveScript from './scripts/checkpoint.sh.ts';
import restoreScript from './scripts/restore.sh.ts';
import { execStep, runStep, type Step, stepFailure, withTransferFile } from './step.ts';

export const unknownCheckpoint = (
  { sessionId }: Session,
  checkpoint: string | undefined,
): NonNullable<Step['refusals']> => ({
  [exits.noCheckpoint]: () =>
    new SandboxError(
      'NotFound',
      `Session ${JSON.stringify(sessionId)} has no checkpoint "${checkpoint}". Give an id that its \`checkpoint\` returned.`,
      { details: { sessionId, checkpoint } },
    ),
});

export function saveCheckpoint(session: Session, signal: AbortSignal | undefined): Fallible<string> {
  const id = randomUUID();
  return runStep(session, { name: 'checkpoint', script: saveScript, args: [id], signal }).map(() => id);
}

function parseSkipped(list: Uint8Array): string[] {
  const paths: string[] = [];
  let repository = '.';
  for (const entry of new TextDecoder().decode(list).split('\0').slice(0, -1)) {
    if (entry.startsWith('/')) repository = entry.slice(1);
    else paths.push(posix.join(repository, entry));
  }
  return paths;
}

export function restore(session: Session, { checkpoint, signal }: CheckoutRestoreInput = {}): Fallible<Restored> {
  const undo = randomUUID();
  const halfDone = ({ code, message, details, cause }: SandboxError): SandboxError =>
    new SandboxError(code, `${message} If any file was changed, checkpoint "${undo}" has it as it was.`, {
      details: { ...details, undo },
      cause,
    });
  return withTransferFile(session.sandbox, (path) => {
    const args = [checkpoint ?? '', undo, path];
    const step: Step = {
      name: 'restore',
      script: restoreScript,
      args,
      signal,
      refusals: unknownCheckpoint(session, checkpoint),
    };
    return execStep(session, step)
      .mapErr(halfDone)
      .andThen((result) => {
        if (result.exitCode === 0) return session.sandbox.readFile({ path }).mapErr(halfDone);
        const error = stepFailure(session, step, result);
        return errAsync(result.stdout.startsWith('saved') ? halfDone(error) : error);
      });
  }).map((list) => ({ undo, skipped: parseSkipped(list) }));
}
