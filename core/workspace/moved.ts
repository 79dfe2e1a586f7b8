import { err, errAsync, ok } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Session } from './layout.ts';
import findMoved from './scripts/find-moved.sh.ts';
import { runStep, snippet } from './step.ts';

/** A session whose folder is gone, at the one place that it can have been moved to. `all` are the open sessions. */
const whereMoved = (session: Session, all: readonly Session[]): Fallible<Session> =>
  runStep(session, { name: 'changes', script: findMoved, args: all.map(({ directory }) => directory) }).andThen(
    (printed) => {
      const folders = printed.split('\0').filter(Boolean);
      const [directory, other] = folders;
      if (directory && !other) return ok({ ...session, directory });
      const advice = directory
        ? `It may be one of ${folders.map((path) => JSON.stringify(path)).join(', ')}. Move that one back`
        : 'It was removed or moved away. If it was moved, move it back';
      const message = `The checkout ${JSON.stringify(session.directory)} of sandbox ${session.sandbox.id} is gone. ${advice}, with \`sandbay shell\` or \`sandbay exec\`.`;
      return err(new SandboxError('CheckoutLost', message, { details: { sessionId: session.sessionId } }));
    },
  );

/** Calls `use` with a session, and if its checkout is gone, again with where that has been moved to. */
export const orWhereMoved = <T>(
  session: Session,
  all: readonly Session[],
  use: (session: Session) => Fallible<T>,
): Fallible<T> =>
  use(session).orElse((error) =>
    error.code === 'CheckoutLost' && session.repositories.every(({ path }) => path === '.')
      ? whereMoved(session, all).andThen(use)
      : errAsync(error),
  );

/** For a caller that has several things to do in the checkout. */
export const whereNow = (session: Session, all: readonly Session[]): Fallible<Session> =>
  orWhereMoved(session, all, (found) =>
    runStep(found, { name: 'changes', script: snippet('require_checkout') }).map(() => found),
  );
