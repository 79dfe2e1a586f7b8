import { posix } from 'node:path';
import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { RecoveredWork, Sandbox, WorkspaceCloseInput } from '../generated/types.ts';
import { readPatch } from './changes.ts';
import type { Session, Settings } from './layout.ts';
import { readRecord } from './record.ts';
import { close } from './scripts/checkout.ts';
import { runStep } from './step.ts';
import { type ClosedSession, survey } from './survey.ts';

const week = 7 * 24 * 60 * 60_000;
// Later than anyone will wait, and still a date that sorts among today's as text.
const latestExpiry = 10 ** 13 - 1;

export function closeSession(session: Session, signal: AbortSignal | undefined): Fallible<void> {
  const now = Date.now();
  const expiry = Math.min(now + (session.settings.keepClosedMs ?? week), latestExpiry);
  return runStep(session, { name: 'close', script: close, args: [`${now}`, `${expiry}`], signal }).map(() => {});
}

export const closeById = ({ sandbox, sessionId, signal }: WorkspaceCloseInput, settings: Settings): Fallible<void> =>
  readRecord(sandbox, sessionId, settings).andThen((session) => (session ? closeSession(session, signal) : okAsync()));

/** Hands a closed session to `take`. Its patch counts as read once that has succeeded, and stays until it expires. */
export const takeClosed = <T>(
  sandbox: Sandbox,
  sessionId: string,
  take: (closed: ClosedSession) => Fallible<T>,
  signal?: AbortSignal,
): Fallible<T> =>
  survey(sandbox, signal).andThen(({ closed }) => {
    const matches = closed.filter(({ session }) => session.sessionId === sessionId);
    const chosen = matches.find(({ unread }) => unread) ?? matches[0];
    if (!chosen) {
      const message = `Sandbox ${sandbox.id} keeps no changes of a closed session ${JSON.stringify(sessionId)}: it had none, they have expired, or it was not closed there.`;
      return errAsync(new SandboxError('NotFound', message, { details: { sessionId } }));
    }
    const args = [`${posix.dirname(chosen.path)}/unread`];
    return take(chosen).andThrough(() => runStep(chosen.session, { name: 'changes', script: 'rm -f "$1"', args }));
  });

export function recover({ sandbox, sessionId, signal }: WorkspaceCloseInput): Fallible<RecoveredWork> {
  const read = ({ session, path, expiry }: ClosedSession): Fallible<RecoveredWork> =>
    readPatch(sandbox, path, signal).map((patch) => ({
      patch,
      bases: Object.fromEntries(session.repositories.map((repository) => [repository.path, repository.base])),
      expiresAt: new Date(expiry).toISOString(),
    }));
  return takeClosed(sandbox, sessionId, read, signal);
}
