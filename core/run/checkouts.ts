import { errAsync, okAsync } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Provider, Sandbox } from '../generated/types.ts';
import { takePatch } from '../workspace/changes.ts';
import { takeClosed } from '../workspace/closed.ts';
import { type PatchSink, streamTo } from '../workspace/deliver.ts';
import { listCheckouts } from '../workspace/find.ts';
import type { Session } from '../workspace/layout.ts';
import { survey } from '../workspace/survey.ts';
import { hasUnreadChanges } from '../workspace/unread.ts';

/** Where someone who names only the sandbox expects to be: in its checkout if it has just one, or else in its root. */
export const workingDirectory = (sandbox: Sandbox): Fallible<string> =>
  listCheckouts(sandbox)
    .map(([only, other]) => (only && !other ? only.directory : sandbox.root))
    // A sandbox whose checkout is damaged is one that people need to look into.
    .orElse(() => okAsync(sandbox.root));

/** Delivers the patch of the named session, or the only one, whether it is open or closed. */
export const deliverSession = (sandbox: Sandbox, sessionId: string | undefined, write: PatchSink): Fallible<void> =>
  survey(sandbox).andThen(({ sessions, closed }) => {
    const current = [...sessions, ...closed.filter(({ unread }) => unread).map(({ session }) => session)];
    const all = [...current, ...closed.map(({ session }) => session)];
    const idsOf = (list: Session[]): string[] => [...new Set(list.map((session) => session.sessionId))];
    const named = idsOf(all).filter((id) => id === sessionId);
    const [match, other] = sessionId === undefined ? idsOf(current.length > 0 ? current : all) : named;
    if (match && !other) {
      const open = sessions.find((session) => session.sessionId === match);
      const take = (path: string): Fallible<void> => streamTo(sandbox, path, write);
      return open ? takePatch(open, take) : takeClosed(sandbox, match, ({ path }) => take(path));
    }
    const problem = other ? 'several checkouts' : `no checkout${sessionId ? ` of session "${sessionId}"` : ''}`;
    const names = idsOf(all)
      .map((id) => JSON.stringify(id))
      .join(', ');
    const message = `Sandbox "${sandbox.id}" has ${problem}.${names && ` Name one of its sessions: ${names}.`}`;
    return errAsync(new SandboxError(other ? 'InvalidInput' : 'NotFound', message));
  });

/** Destroys a sandbox unless it may hold the only copy of some work. Then `details.refused` says why not. */
export function destroyIfRead(provider: Provider, id: string): Fallible<void> {
  const refuse = (refused: 'unread' | 'unknown', why: string): SandboxError =>
    new SandboxError('NotEmpty', `Sandbox "${id}" ${why}`, { details: { refused } });
  const unknown = ({ message }: SandboxError): SandboxError =>
    refuse('unknown', `cannot be checked for unread changes: ${message}`);

  return provider
    .resume({ id })
    .orElse((error) =>
      provider
        .list()
        .andThen((sandboxes) => errAsync(sandboxes.some((sandbox) => sandbox.id === id) ? unknown(error) : error)),
    )
    .andThen((sandbox) =>
      hasUnreadChanges(sandbox)
        .mapErr(unknown)
        .andThen((unread) => (unread ? errAsync(refuse('unread', 'has changes that nobody has read.')) : okAsync()))
        .andThen(() => sandbox.destroy())
        .orTee(() => sandbox[Symbol.asyncDispose]()),
    );
}
