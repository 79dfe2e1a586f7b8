import { posix } from 'node:path';
import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { RecoveredWork, Sandbox, WorkspaceCloseInput } from '../support/generated/types.ts';
import { readPatch } from './changes.ts';
import { basesOf, type Session, type Settings } from './layout.ts';
import { readRecord, recordText } from './record.ts';
import { runStep, snippet } from './step.ts';
import close from './stock/close.sh.ts';
import { type ClosedSession, survey } from './survey.ts';

const week = 7 * 24 * 60 * 60_000;
// Later than anyone will wait, and still a date that sorts among today's as text.
const latestExpiry = 10 ** 13 - 1;

const expiryUnder = ({ keepClosedMs = week }: Settings): number => Math.min(Date.now() + keepClosedMs, latestExpiry);

export function closeSession(session: Session, signal: AbortSignal | undefined): Fallible<void> {
  const { sandbox, settings, format, sessionId, instance, directory, repositories } = session;
  const record = recordText(sandbox, { format, sessionId, instance, directory, repositories });
  const args = [`${Date.now()}`, `${expiryUnder(settings)}`, record];
  return runStep(session, { name: 'close', script: close, args, signal }).map(() => {});
}

export const closeById = ({ sandbox, sessionId, signal }: WorkspaceCloseInput, settings: Settings): Fallible<void> =>
  readRecord(sandbox, sessionId, settings).andThen((session) => (session ? closeSession(session, signal) : okAsync()));

/** Hands a closed session to `take`. Its patch counts as read once that has succeeded, and only then can expire. */
export const takeClosed = <T>(
  sandbox: Sandbox,
  sessionId: string,
  take: (closed: ClosedSession) => Fallible<T>,
  signal?: AbortSignal,
  settings: Settings = {},
): Fallible<T> =>
  survey(sandbox, signal).andThen(({ closed }) => {
    const matches = closed.filter(({ session }) => session.sessionId === sessionId);
    const chosen = matches.find(({ unread }) => unread) ?? matches[0];
    if (!chosen) {
      const message = `Sandbox ${sandbox.id} keeps no changes of a closed session ${JSON.stringify(sessionId)}: it had none, they have expired, or it was not closed there.`;
      return errAsync(new SandboxError('NotFound', message, { details: { sessionId } }));
    }
    if (!chosen.unread) return take(chosen);
    const expiry = Math.max(chosen.expiry, expiryUnder(settings));
    const script = snippet('echo "$2" >"$1/expiry" && rm -f "$1/unread" || :');
    const args = [posix.dirname(chosen.path), `${expiry}`];
    return take({ ...chosen, expiry }).andThrough(() => runStep(chosen.session, { name: 'changes', script, args }));
  });

export function recover(
  { sandbox, sessionId, signal }: WorkspaceCloseInput,
  settings: Settings,
): Fallible<RecoveredWork> {
  const read = ({ session, path, expiry }: ClosedSession): Fallible<RecoveredWork> =>
    readPatch(sandbox, path, signal).map((patch) => ({
      patch,
      bases: basesOf(session),
      expiresAt: new Date(expiry).toISOString(),
    }));
  return takeClosed(sandbox, sessionId, read, signal, settings);
}
