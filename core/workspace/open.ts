import { posix } from 'node:path';
import { err, ok, okAsync, type Result, safeTry } from 'neverthrow';
import type { Fallible } from '../errors/result.ts';
import { SandboxError } from '../errors/sandbox-error.ts';
import type { Checkout, Committer, SessionRecord, WorkspaceOpenInput } from '../generated/types.ts';
import { checkoutHandle } from './checkout.ts';
import { sessionName, type Worktree } from './layout.ts';
import { parseRecord, readRecord } from './record.ts';
import * as scripts from './scripts/open.ts';
import { exits } from './scripts/prelude.ts';
import { type Origin, type Supply, withSupply } from './sources/origin.ts';
import { checkoutLost, runStep, withTransferFile } from './step.ts';

const taken = ({ sessionId, directory }: Worktree, message: string): SandboxError =>
  new SandboxError('AlreadyExists', message, { details: { sessionId, directory } });

function create(
  origin: Origin,
  revision: Supply,
  committer: Committer | undefined,
  input: WorkspaceOpenInput,
): Fallible<Worktree> {
  const { sandbox, sessionId, signal } = input;
  const name = sessionName(sessionId);
  const directory = posix.resolve(sandbox.root, input.directory ?? name);
  return safeTry(async function* () {
    const base = revision.commit;
    const worktree: Worktree = { sandbox, sessionId, repository: origin.name, directory, base };
    const repositories = [{ name: origin.name, path: '.', base }];
    const record: SessionRecord = { format: 1, sessionId, directory, repositories };
    const identity = [committer?.name ?? '', committer?.email ?? ''];
    const occupied = `Cannot check out into ${directory}: it is not an empty directory. Choose another \`directory\` or session id.`;
    const checkOut = (bundle: string): Fallible<string> =>
      runStep(worktree, {
        name: 'checkout',
        script: scripts.create,
        args: [JSON.stringify(record), revision.objectFormat, bundle, ...identity, ...revision.shallow],
        signal,
        refusals: { [exits.occupied]: () => taken(worktree, occupied) },
      });

    const held = (yield* runStep(worktree, { name: 'fetch', script: scripts.survey, signal })).split('\n');
    // In a shallow copy, a commit does not stand for its ancestors.
    const known = held.includes('shallow') ? [] : held.filter(Boolean);
    const standing = yield* held.includes(base)
      ? checkOut('')
      : withTransferFile(sandbox, (path) => revision.send(worktree, known, path).andThen(() => checkOut(path)));
    const made = yield* parseRecord(sandbox, name, standing);
    if (revision.furnish) yield* revision.furnish(made);
    return ok(made);
  });
}

/** The session's worktree, if both its record and its files are there. */
const find = ({ sandbox, sessionId, signal }: WorkspaceOpenInput): Fallible<Worktree | undefined> =>
  readRecord(sandbox, sessionName(sessionId)).andThen((worktree) =>
    worktree === undefined
      ? okAsync(undefined)
      : runStep(worktree, { name: 'checkout', script: scripts.verify, signal })
          .map(() => worktree)
          .orElse((error) => (error.code === 'CheckoutLost' ? ok(undefined) : err(error))),
  );

function confirm(worktree: Worktree, origin: Origin, input: WorkspaceOpenInput): Result<Worktree, SandboxError> {
  const session = `Session ${JSON.stringify(input.sessionId)}`;
  if (input.directory && posix.resolve(input.sandbox.root, input.directory) !== worktree.directory) {
    const message = `${session} is already checked out in ${worktree.directory}. Leave \`directory\` out, or use another session id.`;
    return err(taken(worktree, message));
  }
  // A caller that resumes may run on another machine, where the same source has another path.
  if (!input.resume && worktree.repository !== origin.name) {
    const message = `${session} already has a checkout of another source. Pass \`resume: true\` to go on with it, or use another session id.`;
    return err(taken(worktree, message));
  }
  return ok(worktree);
}

export const openCheckout = (
  origin: Origin,
  committer: Committer | undefined,
  input: WorkspaceOpenInput,
): Fallible<Checkout> =>
  safeTry(async function* () {
    const found = yield* find(input);
    if (!found && input.resume) return err(checkoutLost(input.sandbox, input.sessionId));
    const worktree = found ?? (yield* withSupply(origin, input, (supply) => create(origin, supply, committer, input)));
    return confirm(worktree, origin, input).map((confirmed) => checkoutHandle(confirmed, origin));
  });
