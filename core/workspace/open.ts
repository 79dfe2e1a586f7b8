import { posix } from 'node:path';
import { err, ok, okAsync, type Result, safeTry } from 'neverthrow';
import type { Fallible } from '../support/errors/result.ts';
import type { SandboxError } from '../support/errors/sandbox-error.ts';
import type { Checkout, WorkspaceOpenInput, WorkspaceOptions } from '../support/generated/types.ts';
import { checkoutHandle } from './checkout.ts';
import { createSession, taken } from './create.ts';
import { type Session, type Settings, withBases } from './layout.ts';
import type { Planned } from './plan.ts';
import { readRecord } from './record.ts';
import { checkoutLost, runStep, snippet } from './step.ts';
import { openingCourse } from './template/adopt.ts';

/** Prints the bases if the session's files are there. It names a lost repository only if something else is left. */
const verify = snippet(
  'has_entries "$top" || exit "$exit_lost"; each require_checkout; print() { echo "$base"; }; each print',
);

/** The session, if both its record and its files are there. One that has lost only some checkouts is an error. */
const find = ({ sandbox, sessionId, signal }: WorkspaceOpenInput, settings: Settings): Fallible<Session | undefined> =>
  readRecord(sandbox, sessionId, settings).andThen((session) =>
    session === undefined
      ? okAsync(undefined)
      : runStep(session, { name: 'checkout', script: verify, signal })
          .map((printed) => withBases(session, printed.split('\n')))
          .orElse((error) => (error.code === 'CheckoutLost' && !error.details.repository ? ok(undefined) : err(error))),
  );

function confirm(
  session: Session,
  planned: readonly Planned[],
  input: WorkspaceOpenInput,
): Result<Session, SandboxError> {
  const subject = `Session ${JSON.stringify(input.sessionId)}`;
  if (input.directory && posix.resolve(input.sandbox.root, input.directory) !== session.directory) {
    const message = `${subject} is already checked out in ${session.directory}. Leave \`directory\` out, or use another session id.`;
    return err(taken(session, message));
  }
  const { repositories } = session;
  const isSame =
    repositories.length === planned.length &&
    planned.every(({ key, origin }) => repositories.some(({ name, path }) => name === origin.name && path === key));
  // A caller that resumes may run on another machine, where the same source has another path.
  if (!input.resume && !isSame) {
    const message = `${subject} already has a checkout of another source. Pass \`resume: true\` to go on with it, or use another session id.`;
    return err(taken(session, message));
  }
  return ok(session);
}

export const openCheckout = (
  planned: readonly Planned[],
  options: WorkspaceOptions,
  input: WorkspaceOpenInput,
): Fallible<Checkout> =>
  safeTry(async function* () {
    const found = yield* find(input, options);
    if (!found && input.resume) return err(checkoutLost(input.sandbox, input.sessionId));
    const session =
      found ??
      (yield* createSession(planned, options, input, (sources) => openingCourse(planned, options, input, sources)));
    return confirm(session, planned, input).map((confirmed) => checkoutHandle(confirmed, planned));
  });
