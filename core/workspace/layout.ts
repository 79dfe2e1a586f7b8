import { posix } from 'node:path';
import type { Sandbox, SessionRecord } from '../generated/types.ts';
import { safeName } from '../sandbox/safe-name.ts';

/*
 * <root>/.sandbay/
 *   repositories/<repository>.git/     the bare copy that sessions share
 *   sessions/<session>/session.json    the record, written once the checkout is whole
 *   sessions/<session>/directory       its directory again, for scripts
 *   sessions/<session>/<repository>/   a git directory of Sandbay's own, which patches are made in
 *   closed/                            the last patch of each closed session
 *   tmp/                               files on their way in or out
 */
export const stateDirectory = (sandbox: Sandbox): string => posix.join(sandbox.root, '.sandbay');
export const sessionsDirectory = (sandbox: Sandbox): string => `${stateDirectory(sandbox)}/sessions`;

const plain = /^[a-z0-9][a-z0-9_-]{0,62}$/;
const looksMapped = /(^|-)[0-9a-f]{12}$/;

/** An id is its own name if it is safe, and `safeName` could not give it for another id. */
export const sessionName = (id: string): string => (plain.test(id) && !looksMapped.test(id) ? id : safeName(id));

/** One repository of one session: all that a script needs to find it. */
export interface Worktree {
  readonly sandbox: Sandbox;
  readonly sessionId: string;
  readonly repository: string;
  readonly directory: string;
  readonly base: string;
}

export const worktreesOf = (sandbox: Sandbox, record: SessionRecord): Worktree[] =>
  record.repositories.map(({ name, path, base }) => ({
    sandbox,
    sessionId: record.sessionId,
    repository: name,
    directory: posix.join(record.directory, path),
    base,
  }));
