import { posix } from 'node:path';
import type { Sandbox, SessionRecord, WorkspaceOptions } from '../generated/types.ts';
import { safeName } from '../sandbox/safe-name.ts';

/*
 * <root>/.sandbay/
 *   repositories/<repository>.git/     the bare copy, whose objects sessions borrow
 *     starts/<hash>/                   what sessions of one commit begin with: refs, and the filter for Git LFS
 *     lfs/objects/                     the content of files in Git LFS
 *   sessions/<session>/session.json    the record, written once the checkouts are whole and set up
 *   sessions/<session>/<repository>/   a git directory of Sandbay's own, for patches and checkpoints
 *     start                            the refs that the checkout began with, as "<id> <name>" lines
 *   sessions/<session>/*.*             what scripts know of the session: see scripts/lifetime.ts
 *   locks/                             a file for each script that holds or wants a session
 *   closed/<expiry>.<random>/          the record and the last patch of a closed session
 *   tmp/                               files on their way in or out
 */
export const stateDirectory = (sandbox: Sandbox): string => posix.join(sandbox.root, '.sandbay');
export const sessionsDirectory = (sandbox: Sandbox): string => `${stateDirectory(sandbox)}/sessions`;

const plain = /^[a-z0-9][a-z0-9_-]{0,62}$/;
const looksMapped = /(^|-)[0-9a-f]{12}$/;

/** An id is its own name if it is safe, and `safeName` could not give it for another id. */
export const sessionName = (id: string): string => (plain.test(id) && !looksMapped.test(id) ? id : safeName(id));

export type Repository = SessionRecord['repositories'][number];

/** The options of a workspace that still matter once a session is open. */
export type Settings = Pick<WorkspaceOptions, 'stepTimeoutMs' | 'keepClosedMs'>;

/** All that a script needs to find a session. */
export interface Session extends SessionRecord {
  readonly sandbox: Sandbox;
  readonly settings: Settings;
}

/** The session as if it had only this repository, with paths relative to that. */
export const narrow = (session: Session, repository: Repository): Session => ({
  ...session,
  directory: posix.join(session.directory, repository.path),
  repositories: [{ ...repository, path: '.' }],
});

/** The `base` of the session's first, or only, repository. */
export const baseOf = ({ repositories }: Session): string => repositories[0]?.base ?? '';
